"""Our hooks and MCP server in one host's settings, at one scope."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.install.command import is_our_server, server_command
from dd_hooks.install.hosts import claude, codex, gemini
from dd_hooks.install.hosts.layout import SCOPES, Host
from dd_hooks.install.settings_file import Group, SettingsFile, open_settings
from dd_hooks.state.project import Project

HOSTS = {host.name: host for host in (claude.HOST, codex.HOST, gemini.HOST)}
SERVER, ENGRAM = "dd-hooks", "engram"


def hook_groups(host: Host, hook: Callable[[str], dict[str, Any]]) -> dict[str, list[Group]]:
    return {
        event: [{**({"matcher": matcher} if matcher else {}), "hooks": [hook(event)]} for matcher in matchers]
        for event, matchers in host.matchers.items()
    }


def _outline(groups: dict[str, list[Group]]) -> set[tuple[str, str, str]]:
    return {
        (event, group.get("matcher", ""), key)
        for event, each in groups.items()
        for group in each
        for hook in group["hooks"]
        for key in hook
    }


def _with_fields(server: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    """What the person put in the entry stays, and a list of theirs is added to."""
    merged = fields | server
    for key, wanted in fields.items():
        if isinstance(wanted, list) and isinstance(merged[key], list):
            merged[key] = merged[key] + [item for item in wanted if item not in merged[key]]
    return merged


class Registration:
    """Reads the files at once, so that one that cannot be parsed stops everything before any is written."""

    def __init__(self, host: Host, project: Project, scope: str) -> None:
        self.host, self.scope, self._project = host, scope, project
        self.places = host.places(project, scope)
        files = {
            path: open_settings(path, comments=host.allows_comments)
            for path in (self.places.hooks, self.places.servers)
        }
        self.files: list[SettingsFile] = list(files.values())
        self.hooks_file = files[self.places.hooks]
        self.servers = files[self.places.servers].section(*self.places.server_keys)

    def scope_in_file(self) -> str | None:
        """The scope of the hooks that the file has now. Some hosts keep local and shared ones in one file."""
        hooks = self.hooks_file.our_hooks()
        return (
            None
            if not hooks
            else "shared"
            if "--scope shared" in str(hooks)
            else "user"
            if self.scope == "user"
            else "local"
        )

    @property
    def is_resident(self) -> bool:
        return any(hook.get("type") == "mcp_tool" for hook in self.hooks_file.our_hooks().get("Stop", ()))

    @property
    def is_current(self) -> bool:
        """Whether `init` would write the same events, matchers and keys. Paths may differ."""
        registered = self.hooks_file.our_groups()
        server = self.servers.get(SERVER, {})
        has_fields = not server or _with_fields(server, self.host.server_fields) == server
        return has_fields and _outline(registered) == _outline(self._groups(self.is_resident))

    def _groups(self, resident: bool) -> dict[str, list[Group]]:
        hook = claude.resident_hook if resident else self.host.hook
        return hook_groups(self.host, lambda event: hook(self.scope, event))

    def add(self, *, resident: bool | None, engram: bool) -> None:
        if resident is None:
            resident = self.is_resident
        if resident and self.host is not claude.HOST:
            raise Invalid("--resident needs Claude Code's mcp_tool hooks; leave it out for other hosts.")
        if engram:
            self._refuse_to_shadow_engram()
        if SERVER in self.servers and not is_our_server(self.servers[SERVER]):
            raise Invalid(
                f"{self.places.servers} has another MCP server named {SERVER}; rename or remove it."
            )
        self.hooks_file.set_hooks(self._groups(resident))
        program, *arguments = server_command(self.scope)
        for name in [SERVER, ENGRAM] if engram or is_our_server(self.servers.get(ENGRAM)) else [SERVER]:
            server = _with_fields(self.servers.get(name, {}), self.host.server_fields)
            self.servers[name] = {**server, "command": program, "args": arguments}

    def remove(self) -> None:
        self.hooks_file.set_hooks({})
        for name in (SERVER, ENGRAM):
            if is_our_server(self.servers.get(name)):
                del self.servers[name]

    def save(self) -> list[Path]:
        """The files that changed."""
        return [file.path for file in self.files if file.save(private=file.path.name == ".claude.json")]

    def _refuse_to_shadow_engram(self) -> None:
        for other in (Registration(self.host, self._project, scope) for scope in SCOPES):
            if ENGRAM in other.servers and not is_our_server(other.servers[ENGRAM]):
                raise Invalid(
                    f"{other.places.servers} already has an MCP server named engram, and it was left alone. "
                    "Bring its data over with `dd-hooks import --engram`, remove it, and run this again."
                )


def registrations(project: Project) -> Iterator[Registration | Invalid]:
    """Everywhere that our hooks are registered, and each settings file that cannot be read."""
    for host in HOSTS.values():
        for scope in SCOPES:
            try:
                registration = Registration(host, project, scope)
                is_registered = registration.scope_in_file() == scope
            except Invalid as error:
                yield error
                continue
            if is_registered:
                yield registration
