"""Where OpenCode keeps its plugins, and what dd-hooks puts there."""

import os
from pathlib import Path
from typing import Any

from dd_hooks.hosts.command import GONE, MISSING, hook_command, shared_command
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.opencode.events import STANDARD_NAMES
from dd_hooks.hosts.opencode.plugin_file import PluginFile
from dd_hooks.hosts.setup import TIMEOUT_SECONDS, Places, Setup
from dd_hooks.state.project import Project

_ALL_BUT_READS = "(?!(read|grep|glob)$).*"


def _places(project: Project, scope: str) -> Places:
    """The plugin also adds the MCP server, so the person's `opencode.json` is never touched."""
    if scope == "user":
        folder = hosts_folder(os.environ, "XDG_CONFIG_HOME", ".config") / "opencode"
    else:
        folder = Path(project.root, ".opencode")
    plugin = folder / "plugins" / ("dd-hooks.local.js" if scope == "local" else "dd-hooks.js")
    return Places(plugin, plugin, ("servers",))


def _hook(scope: str, _event: str) -> dict[str, Any]:
    program, *arguments = shared_command("opencode") if scope == "shared" else hook_command("opencode", scope)
    return {
        "command": program,
        "args": arguments,
        "timeout": TIMEOUT_SECONDS,
        "ifMissing": MISSING if scope == "shared" else GONE,
    }


SETUP = Setup(
    name="opencode",
    title="OpenCode",
    matchers={
        "SessionStart": [""],
        "UserPromptSubmit": [""],
        "PreToolUse": [""],
        "PostToolUse": [_ALL_BUT_READS],
        "PostToolUseFailure": [_ALL_BUT_READS],
        "Stop": [""],
    },
    places=_places,
    hook=_hook,
    next_step="Restart OpenCode to load the plugin.",
    server_fields={},
    standard_tools=set(STANDARD_NAMES.values()),
    owns_hooks_file=True,
    file_format=PluginFile,
    before_shell=("PreToolUse", "bash"),
)
