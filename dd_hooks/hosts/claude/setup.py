"""Where Claude Code keeps its settings, and what dd-hooks puts there."""

import os
import sys
from pathlib import Path
from typing import Any

from dd_hooks.hosts.claude.advice import advice
from dd_hooks.hosts.claude.events import PAYLOAD_FIELDS
from dd_hooks.hosts.command import EVENT_TOOL, IDLE_ELSEWHERE, hook_command, shell_command
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.setup import TIMEOUT_SECONDS, Places, Setup
from dd_hooks.state.project import Project

# Nothing is learned after a read or a search, so those calls pay for one hook and not two.
ALL_BUT_READS = "^(?!(Read|Grep|Glob)$).*"
_BREAKING_A_SHELL_LINE = frozenset("'\"`()<>&|;#$\\")


def _places(project: Project, scope: str) -> Places:
    root, own_state = Path(project.root), hosts_folder(os.environ, "CLAUDE_CONFIG_DIR") / ".claude.json"
    if scope == "user":
        settings = hosts_folder(os.environ, "CLAUDE_CONFIG_DIR", ".claude") / "settings.json"
        return Places(settings, own_state, ("mcpServers",), is_private=True)
    if scope == "shared":
        return Places(root / ".claude/settings.json", root / ".mcp.json", ("mcpServers",))
    # Local servers are filed under the main checkout, whichever worktree or subfolder they were added from.
    top = Path(project.checkout.main_top) if project.checkout else root
    key = top.as_posix()
    mirror_keys: tuple[str, ...] = ()
    if top.drive.endswith(":"):  # a session that VS Code starts has the drive's letter in lower case
        mirror_keys = ("projects", key[0].swapcase() + key[1:], "mcpServers")
    settings = root / ".claude/settings.local.json"
    server_keys = ("projects", key, "mcpServers")
    return Places(
        settings, own_state, server_keys, is_private=True, serves_other_projects=True, mirror_keys=mirror_keys
    )


def _hook(scope: str, event: str) -> dict[str, Any]:
    # Cursor drops `args`, and gives `command` to a shell with the event after it. A quote or a bracket in
    # Python's path would then block every call, or turn the event into code.
    needs_quoting = sys.platform != "win32" and not _BREAKING_A_SHELL_LINE.isdisjoint(sys.executable)
    if scope == "shared" or needs_quoting:
        command: dict[str, Any] = {"command": shell_command("claude", scope, event)}
    else:
        program, *arguments = hook_command("claude", scope)
        command = {"command": program, "args": arguments}
    return {"type": "command", **command, "timeout": TIMEOUT_SECONDS, **IDLE_ELSEWHERE}


def _resident_hook(scope: str, event: str) -> dict[str, Any]:
    if event in ("SessionStart", "SessionEnd"):  # the client calls no server then
        return _hook(scope, event)
    fields = {"scope": scope, **{name: f"${{{name}}}" for name in PAYLOAD_FIELDS}}
    return {
        "type": "mcp_tool",
        "server": "dd-hooks",
        "tool": EVENT_TOOL,
        "input": fields,
        "timeout": TIMEOUT_SECONDS,
    }


SETUP = Setup(
    name="claude",
    title="Claude Code",
    matchers={
        "SessionStart": [""],
        "UserPromptSubmit": [""],
        "PreToolUse": [""],
        "PostToolUse": [ALL_BUT_READS],
        "PostToolUseFailure": [ALL_BUT_READS],
        "Stop": [""],
        "SubagentStop": [""],
        "SessionEnd": [""],
    },
    places=_places,
    hook=_hook,
    next_step="Start a new Claude Code session to use them.",
    server_fields={"type": "stdio"},
    allows_proposals=True,
    permission_to_propose="mcp__dd-hooks__memory_propose",
    resident_hook=_resident_hook,
    runs_main_checkouts_hooks=True,
    advice=advice,
)
