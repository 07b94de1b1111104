"""OpenCode's events and answers, in the shape that our plugin, `hooks/opencode.js`, gives and takes."""

from __future__ import annotations

import os

from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.engine.native import dumps
from dd_hooks.engine.paths import native_path
from dd_hooks.hosts.payload import MOMENTS, common_event, given, glob_search, part, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.hosts.event import Answer, Event
    from dd_hooks.hosts.payload import Fields

_MOMENTS = {name: moment for name, moment in MOMENTS.items() if name not in ("SubagentStop", "SessionEnd")}
_MOMENTS["Notification"] = "prompt"
STANDARD_NAMES = {
    "read": "Read",
    "grep": "Grep",
    "glob": "Glob",
    "write": "Write",
    "edit": "Edit",
    "apply_patch": "Edit",
    "bash": "Bash",
    "skill": "Skill",
    "task": "Agent",
    "webfetch": "WebFetch",
    "websearch": "WebSearch",
    "todowrite": "TodoWrite",
    "question": "AskUserQuestion",
}


def read_event(payload: Fields, env: Mapping[str, str]) -> Event | None:
    event = common_event(payload, _MOMENTS)
    if event is None:
        return None
    event.skill = text(payload, "command")
    event.end.reply = lambda: text(payload, "last_assistant_message")
    if event.name == "Notification":
        event.is_notice, event.prompt, event.carries_context = True, text(payload, "task"), False
        event.task_ending = "completed" if payload.get("state") == "completed" else "failed"
    if event.moment in ("before", "after"):
        event.call = _read_call(payload, event.cwd, env)
        if event.moment == "after":
            _read_result(event.call, part(payload, "tool_response"), event.name == "PostToolUseFailure")
    return event


def _read_call(payload: Fields, cwd: str, env: Mapping[str, str]) -> Call:
    call = Call(text(payload, "tool_name", required=True), text(payload, "tool_use_id"))
    arguments = part(payload, "tool_input")
    call.standard_name = STANDARD_NAMES.get(call.tool, call.tool)
    call.input = arguments
    if call.tool == "read":
        call.reads = [text(arguments, "filePath")]
    elif call.tool == "grep":
        from dd_hooks.hosts.searches import grep_filters

        call.search, call.search_shows_text = (text(arguments, "pattern"), text(arguments, "path")), True
        call.filters = grep_filters([text(arguments, "path")], arguments, "include")
    elif call.tool == "glob":
        call.search = glob_search(text(arguments, "pattern"), text(arguments, "path"))
    elif call.tool == "write":
        call.edits = [FileEdit(text(arguments, "filePath"), content=text(arguments, "content"))]
    elif call.tool == "edit":
        old, new = text(arguments, "oldString"), text(arguments, "newString")
        replacement = (old, new, arguments.get("replaceAll") is True)
        call.edits = [FileEdit(text(arguments, "filePath"), replacements=[replacement])]
    elif call.tool == "apply_patch":
        from dd_hooks.engine.patches import patch_edits

        call.edits = patch_edits(text(arguments, "patchText"))
    elif call.tool == "bash":
        call.command = text(arguments, "command")
        call.folder = os.path.join(cwd, native_path(text(arguments, "workdir")))
        call.powershell = os.name == "nt" and "bash" not in env.get("SHELL", "")  # Git Bash sets it
    elif call.tool.startswith("mcp__"):
        from dd_hooks.hosts.mcp_files import read_mcp_call

        read_mcp_call(call, call.tool, arguments, cwd)
    else:
        call.arguments = dumps(arguments)
        call.skill = text(arguments, "name") if call.tool == "skill" else ""
        call.agent_type = text(arguments, "subagent_type") if call.tool == "task" else ""
    return call


def _read_result(call: Call, response: Fields, has_failed: bool) -> None:
    call.failed, call.result = has_failed, text(response, "output")
    call.task = text(response, "task")
    if call.command:
        exit_code = response.get("exit")  # there is none after a timeout or an interruption
        call.output = [text(response, "output")]
        call.failed, call.interrupted = exit_code != 0, exit_code is None


def write_answer(name: str, answer: Answer) -> dict[str, object]:
    if answer.decision == "ask":  # a plugin has no way to ask
        answer.deny_instead()
    return given(
        decision=answer.decision,
        reason=answer.reason,
        additionalContext=answer.context,
        systemMessage=answer.message,
    )
