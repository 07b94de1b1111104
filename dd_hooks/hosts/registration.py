"""Our hooks and MCP server in one host's settings, at one scope."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts import HOSTS, host_named
from dd_hooks.hosts.command import ONLY_ENGRAM, is_our_server, server_command
from dd_hooks.hosts.settings_file import Group, SettingsFile, open_settings
from dd_hooks.hosts.setup import SCOPES, Diagnosis, Installed, Setup
from dd_hooks.hosts.shared_servers import note_need
from dd_hooks.state.project import Checkout, Project
from dd_hooks.state.worktrees import other_checkouts

SETUPS = {name: host_named(name).setup() for name in HOSTS}
SERVER, ENGRAM = "dd-hooks", "engram"


def hook_groups(host: Setup, hook: Callable[[str], dict[str, Any]]) -> dict[str, list[Group]]:
    return {
        event: [{**({"matcher": matcher} if matcher else {}), "hooks": [hook(event)]} for matcher in matchers]
        for event, matchers in host.matchers.items()
    }


def _matchers_and_hooks(groups: dict[str, list[Group]]) -> dict[str, list[tuple[str, object]]]:
    """An empty matcher means the same as none."""
    return {
        event: [(group.get("matcher", ""), group["hooks"]) for group in of_event]
        for event, of_event in groups.items()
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

    def __init__(self, host: Setup, project: Project, scope: str) -> None:
        self.host, self.scope, self._project = host, scope, project
        self.places = host.places(project, scope)
        open_file = host.file_format or partial(open_settings, comments=host.allows_comments)
        files = {path: open_file(path) for path in (self.places.hooks, self.places.servers)}
        self.files: list[SettingsFile] = list(files.values())
        self.hooks_file = files[self.places.hooks]
        self.servers = files[self.places.servers].section(*self.places.server_keys)
        self._mirror = self.servers
        if self.places.mirror_keys:
            self._mirror = files[self.places.servers].section(*self.places.mirror_keys)

    def scope_in_file(self) -> str | None:
        """The scope of the hooks that the file has now. Some hosts keep local and shared ones in one file."""
        hooks = self.hooks_file.our_hooks()
        if not hooks:
            return None
        if self.host.owns_hooks_file:
            return self.scope
        if "--scope shared" in str(hooks):
            return "shared"
        is_users = self.places.hooks.resolve() == self.host.places(self._project, "user").hooks.resolve()
        return "user" if is_users else "local"

    @property
    def flags(self) -> str:
        """What to add to `init` or `uninstall` to mean this one."""
        host = "" if self.host.name == HOSTS[0] else f" --host {self.host.name}"
        return host if self.scope == "local" else f"{host} --{self.scope}"

    @property
    def has_server(self) -> bool:
        return is_our_server(self.servers.get(SERVER))

    @property
    def has_twin(self) -> bool:
        """Whether another checkout of the repository has a local registration like this one."""
        project = self._project
        if self.scope != "local" or project.checkout is None:
            return False
        for checkout in other_checkouts(project.checkout):
            with suppress(Invalid):  # the host cannot read it either
                twin = Registration(self.host, _project_in(checkout, project), "local")
                if twin.scope_in_file() == "local":
                    return True
        return False

    @property
    def is_current(self) -> bool:
        """Whether `init` would write the same hooks now, and add nothing to the server's entry."""
        registered = self.hooks_file.our_groups()
        server = self.servers.get(SERVER, {})
        has_fields = not server or _with_fields(server, self.host.server_fields) == server
        wanted = self._groups(self.hooks_file.is_resident)
        has_hooks = _matchers_and_hooks(registered) == _matchers_and_hooks(wanted)
        is_mirrored = not server or SERVER in self._mirror
        return has_fields and is_mirrored and has_hooks and not self.hooks_file.is_outdated

    def _groups(self, resident: bool) -> dict[str, list[Group]]:
        hook = (resident and self.host.resident_hook) or self.host.hook
        return hook_groups(self.host, lambda event: hook(self.scope, event))

    def add(self, *, resident: bool | None, engram: bool) -> None:
        if resident is None:
            resident = self.hooks_file.is_resident
        if resident and not self.host.resident_hook:
            raise Invalid("--resident needs Claude Code's mcp_tool hooks; leave it out for other hosts.")
        if engram:
            self._refuse_to_shadow_engram()
        if SERVER in self.servers and not is_our_server(self.servers[SERVER]):
            raise Invalid(
                f"{self.places.servers} has another MCP server named {SERVER}; rename or remove it."
            )
        self.hooks_file.set_hooks(self._groups(resident))
        self.hooks_file.set_allowed(self.host.permission_to_propose, is_allowed=True)
        self._add_server(SERVER)
        if engram or is_our_server(self.servers.get(ENGRAM)):
            self._add_server(ENGRAM)

    def _add_server(self, name: str) -> None:
        existing = self.servers.get(name, {})
        program, *arguments = server_command(self.scope)
        # An existing entry keeps listing the tools that it did.
        if name == ENGRAM and ONLY_ENGRAM in existing.get("args", [ONLY_ENGRAM]):
            arguments.append(ONLY_ENGRAM)
        server = _with_fields(existing, self.host.server_fields)
        self.servers[name] = {**server, "command": program, "args": arguments}
        if name not in self._mirror or is_our_server(self._mirror[name]):
            self._mirror[name] = self.servers[name]
        if self.places.serves_other_projects:
            note_need(self.servers[name], self.places.hooks, is_needed=True)

    def remove(self) -> None:
        """The server stays if another registration needs it."""
        self.hooks_file.set_hooks({})
        self.hooks_file.set_allowed(self.host.permission_to_propose, is_allowed=False)
        for name in (SERVER, ENGRAM):
            if is_our_server(self.servers.get(name)) and not self._another_needs(self.servers[name]):
                del self.servers[name]
            if name not in self.servers and is_our_server(self._mirror.get(name)):
                del self._mirror[name]
        if self.places.hidden_servers:
            self._remove_hidden(*self.places.hidden_servers)

    def _remove_hidden(self, path: Path, keys: tuple[str, ...]) -> None:
        if path.resolve() == self.places.servers.resolve():  # one is a link to the other
            return
        with suppress(Invalid):  # the host does not read it either
            file = open_settings(path, comments=self.host.allows_comments)
            servers = file.section(*keys)
            for name in (SERVER, ENGRAM):
                if is_our_server(servers.get(name)):
                    del servers[name]
            self.files.append(file)

    def _another_needs(self, server: dict[str, Any]) -> bool:
        if self.places.serves_other_projects:
            return note_need(server, self.places.hooks, is_needed=False) or self.has_twin
        return any(
            isinstance(other, Registration)
            and other.host is not self.host
            and other.places.servers == self.places.servers
            for other in registrations(self._project)
        )

    def save(self) -> list[Path]:
        """The files that changed."""
        # The servers go first, since only their file may yet refuse a change.
        saved = [file.path for file in reversed(self.files) if file.save(private=self.is_private(file))]
        changed = saved[::-1]
        if changed and self.host.owns_hooks_file:
            with suppress(OSError):  # they are not empty
                self.places.hooks.parent.rmdir()
                self.places.hooks.parents[1].rmdir()
        return changed

    def is_private(self, file: SettingsFile) -> bool:
        return self.places.is_private and file.path == self.places.servers

    def _refuse_to_shadow_engram(self) -> None:
        for other in (Registration(self.host, self._project, scope) for scope in SCOPES):
            if ENGRAM in other.servers and not is_our_server(other.servers[ENGRAM]):
                raise Invalid(
                    f"{other.places.servers} already has an MCP server named engram, and it was left alone. "
                    "Bring its data over with `dd-hooks import --engram`, remove it, and run this again."
                )


def scopes_to_read(host: Setup, project: Project) -> list[str]:
    """Where a file of ours would be and is not, the host's other settings are none of our business."""
    if not host.owns_hooks_file:
        return list(SCOPES)
    return [scope for scope in SCOPES if os.path.exists(host.places(project, scope).hooks)]


def registrations(project: Project) -> Iterator[Registration | Invalid]:
    """Everywhere that our hooks are registered, and each settings file that cannot be read."""
    for host in SETUPS.values():
        for scope in scopes_to_read(host, project):
            try:
                registration = Registration(host, project, scope)
                is_registered = registration.scope_in_file() == scope
            except Invalid as error:
                yield error
                continue
            if is_registered:
                yield registration


def inherited_registrations(project: Project) -> list[Registration]:
    """Those of the main checkout that also run in this linked worktree."""
    if project.checkout is None or project.checkout.main_top == project.checkout.top:
        return []
    main = _project_in(Checkout(project.checkout.main_top), project)
    found = [each for each in registrations(main) if isinstance(each, Registration)]
    return [each for each in found if each.host.runs_main_checkouts_hooks and each.scope == "local"]


def _project_in(checkout: Checkout, project: Project) -> Project:
    return Project(str(Path(checkout.top, project.prefix)), checkout, project.home)


def advice_of(host: Setup, project: Project, just_registered: str = "") -> list[Diagnosis]:
    scopes = []
    for scope in scopes_to_read(host, project):
        with suppress(Invalid):  # `registrations` gives that
            each = Registration(host, project, scope)
            is_ours = each.scope_in_file() == scope
            scopes.append(Installed(scope, each.hooks_file, each.servers, is_ours))
    return list(host.advice(project, scopes, just_registered))
