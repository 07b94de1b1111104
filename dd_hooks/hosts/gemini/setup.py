"""Where Gemini CLI keeps its settings, and what dd-hooks puts there."""

import os
from pathlib import Path
from typing import Any

from dd_hooks.hosts.command import shell_command
from dd_hooks.hosts.gemini.events import STANDARD_NAMES
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.setup import TIMEOUT_SECONDS, Places, Setup
from dd_hooks.state.project import Project


def _places(project: Project, scope: str) -> Places:
    folder = hosts_folder(os.environ, "GEMINI_CLI_HOME") if scope == "user" else Path(project.root)
    settings = folder / ".gemini/settings.json"
    return Places(settings, settings, ("mcpServers",))


def _hook(scope: str, event: str) -> dict[str, Any]:
    command = shell_command("gemini", scope, event)
    return {"name": "dd-hooks", "type": "command", "command": command, "timeout": TIMEOUT_SECONDS * 1000}


SETUP = Setup(
    name="gemini",
    title="Gemini CLI",
    matchers={
        "SessionStart": [""],
        "BeforeAgent": [""],
        "BeforeTool": [""],
        "AfterTool": [""],  # reads too, since only this event can carry their memories
        "AfterAgent": [""],
        "PreCompress": ["manual"],
    },
    places=_places,
    hook=_hook,
    next_step="Start Gemini CLI here; it runs a project's hooks once you trust the folder.",
    server_fields={},
    standard_tools=set(STANDARD_NAMES.values()),
    allows_comments=True,
    before_shell=("BeforeTool", "run_shell_command"),
)
