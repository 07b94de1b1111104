"""Where Codex CLI keeps its settings, and what dd-hooks puts there."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

from dd_hooks.hosts.codex.events import STANDARD_NAMES
from dd_hooks.hosts.command import hook_command, in_powershell, shared_lines
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.setup import TIMEOUT_SECONDS, Places, Setup
from dd_hooks.state.project import Project


def _places(project: Project, scope: str) -> Places:
    folder = (
        hosts_folder(os.environ, "CODEX_HOME", ".codex") if scope == "user" else Path(project.root, ".codex")
    )
    return Places(folder / "hooks.json", folder / "config.toml", ("mcp_servers",))


def _hook(scope: str, event: str) -> dict[str, Any]:
    """Codex runs a hook in the session's shell, which on Windows is PowerShell."""
    hook = {"type": "command"}
    if scope == "shared":
        hook["command"], hook["commandWindows"] = shared_lines("codex", event)
    else:
        argv = hook_command("codex", scope)
        hook["command"] = shlex.join(argv)
        if sys.platform == "win32":
            hook["commandWindows"] = in_powershell(argv)
    return {**hook, "timeout": TIMEOUT_SECONDS}


SETUP = Setup(
    name="codex",
    title="Codex",
    matchers={
        "SessionStart": [""],
        "UserPromptSubmit": [""],
        "PreToolUse": [""],
        "PostToolUse": [""],
        "Stop": [""],
        "SubagentStop": [""],
    },
    places=_places,
    hook=_hook,
    next_step="Codex runs new hooks only once you trust them: start it here, and review them in /hooks.",
    server_fields={
        # Codex passes a server only a short list of variables, and those that its entry names.
        "env_vars": ["DD_HOOKS_HOME", "DD_HOOKS_DATA", "DD_HOOKS_CAPTURE", "XDG_STATE_HOME", "XDG_DATA_HOME"],
        "tools": {"memory_propose": {"approval_mode": "approve"}},
    },
    allows_proposals=True,
    standard_tools={"Bash", *STANDARD_NAMES.values()},
    why_skills_are_hidden="it has no tool for skills, so only a typed $name or a read of SKILL.md counts",
)
