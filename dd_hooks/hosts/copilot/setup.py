"""Where Copilot CLI keeps its settings, and what dd-hooks puts there."""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts.claude.advice import copilot_skips
from dd_hooks.hosts.claude.setup import SETUP as CLAUDE
from dd_hooks.hosts.command import GONE, MISSING, entry_script, hook_command, in_powershell, shared_command
from dd_hooks.hosts.copilot.events import progress_line
from dd_hooks.hosts.copilot.servers import PROJECT_FILES, USERS_FILE
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.settings_file import open_settings
from dd_hooks.hosts.setup import (
    CLAUDES_TOOLS,
    TIMEOUT_SECONDS,
    Diagnosis,
    Installed,
    Places,
    Setup,
)
from dd_hooks.state.project import Project


def _places(project: Project, scope: str) -> Places:
    """It has no private place for one project's servers, and reads hooks only at a repository's top."""
    own_folder = hosts_folder(os.environ, "COPILOT_HOME", ".copilot")
    top = Path(project.checkout.top if project.checkout else project.root)
    if scope == "shared":
        files = [top / name for name in PROJECT_FILES]
        servers, *others = list(filter(Path.exists, files)) or files[:1]
        hidden = (others[0], _server_keys(others[0])) if others else None
        hooks = top / ".github/hooks/dd-hooks.json"
        return Places(hooks, servers, _server_keys(servers), hidden_servers=hidden)
    hooks = top / ".github/hooks/dd-hooks.local.json"
    if scope == "user":
        hooks = own_folder / "hooks/dd-hooks.json"
    return Places(
        hooks, own_folder / USERS_FILE, ("mcpServers",), is_private=True, serves_other_projects=True
    )


def _server_keys(file: Path) -> tuple[str, ...]:
    """A project may list its servers with nothing around them. Adding `mcpServers` would hide those."""
    try:
        fields = json.loads(file.read_bytes())
    except (OSError, ValueError):  # opening it as settings gives the reason
        fields = None
    is_bare = isinstance(fields, dict) and "mcpServers" not in fields
    has_servers = is_bare and any(
        isinstance(entry, dict) and entry.keys() & {"command", "url"} for entry in fields.values()
    )
    return () if has_servers else ("mcpServers",)


def _hook(scope: str, event: str) -> dict[str, Any]:
    """Copilot denies a call whose hook fails, so this cannot fail.

    VS Code reads the same folders, and does not set the variable.
    """
    if scope == "shared":
        argv, trouble = shared_command("copilot"), MISSING
        posix = f"PYTHONPATH= {shlex.join(argv)}"
    else:
        argv, trouble = hook_command("copilot", scope), GONE
        posix = f"test -f {shlex.quote(entry_script('copilot'))} && {shlex.join(argv)}"
    hint = f"echo '{progress_line(trouble)}'" if event == "SessionStart" else ""
    return {
        "type": "command",
        "command": f'test -z "$COPILOT_PROJECT_DIR" || {{ {posix}; }} 2>/dev/null || {hint or "true"}',
        "powershell": "if ($env:COPILOT_PROJECT_DIR) "
        f"{{ try {{ $env:PYTHONPATH = ''; {in_powershell(argv)} }} catch {{ {hint} }} }}; exit 0",
        "timeout": TIMEOUT_SECONDS,
    }


def _advice(project: Project, scopes: list[Installed], _just_registered: str) -> Iterator[Diagnosis]:
    ours = [each.scope for each in scopes if each.has_our_hooks]
    for scope in ours:
        places = _places(project, scope)
        files = [places.hooks, places.servers] if scope == "shared" else [places.hooks]
        for file in files:
            if file.exists() and not _is_plain_json(file):
                remedy = "Save it as UTF-8, with no byte order mark and no comments."
                yield Diagnosis("error", f"Copilot CLI cannot read {file}, and skips it. {remedy}")
    if ours:
        yield from _skipped_settings(project)


def _skipped_settings(project: Project) -> Iterator[Diagnosis]:
    users = CLAUDE.places(project, "user").hooks  # in the home folder, that is the shared file too
    for scope in ("local", "shared"):
        file = CLAUDE.places(project, scope).hooks
        with suppress(Invalid):  # that is reported as Claude Code's
            if file != users and open_settings(file).is_resident:
                yield copilot_skips(file, scope)


def _is_plain_json(file: Path) -> bool:
    try:
        json.loads(file.read_text("utf-8"))
    except ValueError:
        return False
    return True


SETUP = Setup(
    name="copilot",
    title="Copilot CLI",
    matchers={
        **CLAUDE.matchers,  # it takes Claude Code's names for events
        "Notification": ["shell_completed|shell_detached_completed"],
        "PreCompact": [""],
    },
    places=_places,
    hook=_hook,
    next_step="Start Copilot CLI here; it runs a project's hooks once you trust the folder.",
    server_fields={"type": "stdio"},
    standard_tools=CLAUDES_TOOLS - {"NotebookEdit", "EnterPlanMode"},
    allows_comments=True,
    owns_hooks_file=True,
    advice=_advice,
)
