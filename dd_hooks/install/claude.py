"""Where and how dd-hooks is registered with Claude Code."""

from typing import Any

from dd_hooks.hook.visit import DEADLINE_SECONDS
from dd_hooks.install.command import hook_command
from dd_hooks.install.settings_file import Group

LOCAL_SETTINGS = ".claude/settings.local.json"
_CHANGING_TOOLS = "Edit|MultiEdit|NotebookEdit|Write|Bash|PowerShell"
# Nothing is learned after a read or a search, so those calls pay for one hook and not two.
MATCHERS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": f"Read|Grep|Glob|{_CHANGING_TOOLS}",
    "PostToolUse": _CHANGING_TOOLS,
    "PostToolUseFailure": _CHANGING_TOOLS,
    "Stop": "",
    "SubagentStop": "",
}


def command_hook() -> dict[str, Any]:
    program, *arguments = hook_command("claude")
    return {"type": "command", "command": program, "args": arguments, "timeout": DEADLINE_SECONDS + 6}


def hook_groups() -> dict[str, list[Group]]:
    hook = command_hook()
    return {
        event: [{**({"matcher": tools} if tools else {}), "hooks": [hook]}]
        for event, tools in MATCHERS.items()
    }
