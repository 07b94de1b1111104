"""Gemini CLI's events and answers."""

from __future__ import annotations

import os

from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.engine.native import dumps
from dd_hooks.engine.paths import native_path
from dd_hooks.hosts.payload import common_event, given, glob_search, part, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.hosts.event import Answer, Event, Moment
    from dd_hooks.hosts.payload import Fields

_MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "PreCompress": "start",
    "BeforeAgent": "prompt",
    "BeforeTool": "before",
    "AfterTool": "after",
    "AfterAgent": "stop",
}
STANDARD_NAMES = {
    "read_file": "Read",
    "read_many_files": "Read",
    "grep_search": "Grep",
    "glob": "Glob",
    "write_file": "Write",
    "replace": "Edit",
    "run_shell_command": "Bash",
    "activate_skill": "Skill",
    "invoke_agent": "Agent",
    "web_fetch": "WebFetch",
    "google_web_search": "WebSearch",
    "write_todos": "TodoWrite",
    "ask_user": "AskUserQuestion",
    "enter_plan_mode": "EnterPlanMode",
    "exit_plan_mode": "ExitPlanMode",
}
_CANCELLED = ("Command was cancelled", "Command was automatically cancelled")


def read_event(payload: Fields, env: Mapping[str, str]) -> Event | None:
    event = common_event(payload, _MOMENTS)
    # An automatic PreCompress comes before every request, whether or not anything is then compressed.
    if event is None or (event.name == "PreCompress" and payload.get("trigger") != "manual"):
        return None
    event.started_in = env.get("GEMINI_PROJECT_DIR") or event.cwd
    event.carries_context = event.name not in ("BeforeTool", "PreCompress")
    if event.name == "PreCompress":
        event.source = "compact"
    if event.moment in ("before", "after"):
        event.call = _read_call(payload, event.cwd)
    event.end.reply = lambda: _last_reply(payload)
    return event


def _last_reply(payload: Fields) -> str:
    """The payload has all the messages of the turn run together. The transcript tells them apart."""
    from dd_hooks.hosts.recent_entries import latest_first

    said = text(payload, "prompt_response")
    for entry in latest_first(text(payload, "transcript_path")):
        if entry.get("type") == "gemini":
            last = entry.get("content")
            if isinstance(last, str) and last.strip() and said.strip().endswith(last.strip()):
                return last
            break
    return said


def _read_call(payload: Fields, cwd: str) -> Call:
    call = Call(text(payload, "tool_name", required=True), "")
    arguments, response = part(payload, "tool_input"), part(payload, "tool_response")
    call.standard_name = STANDARD_NAMES.get(call.tool, call.tool)
    call.input = arguments
    path, folder = text(arguments, "file_path"), text(arguments, "dir_path") or text(arguments, "path")
    if call.tool == "read_file":
        call.reads = [path]
    elif call.tool == "read_many_files" and isinstance(names := arguments.get("include"), list):
        from dd_hooks.hosts.searches import gemini_read_filters

        call.reads = [name for name in names if isinstance(name, str)]
        call.filters = gemini_read_filters(call.reads, arguments)
    elif call.tool in ("glob", "grep_search", "list_directory"):
        call.search = (text(arguments, "pattern"), folder)
        call.search_shows_text = call.tool == "grep_search"
        call.search = glob_search(*call.search) if call.tool == "glob" else call.search
        if call.search_shows_text and arguments.get("names_only") is not True:
            from dd_hooks.hosts.searches import gemini_grep_filters

            call.filters = gemini_grep_filters(folder, arguments)
    elif call.tool == "write_file":
        call.edits = [FileEdit(path, content=text(arguments, "content"))]
    elif call.tool == "replace":
        old, new = text(arguments, "old_string"), text(arguments, "new_string")
        call.edits = [FileEdit(path, replacements=[(old, new, arguments.get("allow_multiple") is True)])]
    elif call.tool == "run_shell_command":
        call.command = text(arguments, "command")
        call.folder = os.path.join(cwd, native_path(folder))
        call.background, call.powershell = arguments.get("is_background") is True, os.name == "nt"
    else:
        call.arguments = dumps(arguments)
        call.skill = text(arguments, "name") if call.tool == "activate_skill" else ""
        call.agent_type = text(arguments, "agent_name") if call.tool == "invoke_agent" else ""
        # What the model gets is wrapped in a tag, which would hide the first line.
        call.result = response.get("returnDisplay") or response.get("llmContent")
    if name := _mcp_name(call.tool, part(payload, "mcp_context")):
        from dd_hooks.hosts.mcp_files import read_mcp_call

        read_mcp_call(call, name, arguments, cwd)
    said = str(response.get("llmContent")) if call.command else ""
    call.output = [said.partition("Output: ")[2] or said]
    call.interrupted = any(words in said[:200] for words in _CANCELLED)
    exit_code = said[-300:].rpartition("\nExit Code: ")[2] if "\nExit Code: " in said[-300:] else "0"
    call.failed = bool(response.get("error")) or not exit_code.startswith("0")
    if call.agent_type:  # one that gives up or runs out of turns has no error
        call.failed |= part(response, "returnDisplay").get("terminateReason", "GOAL") != "GOAL"
    return call


def _mcp_name(tool: str, context: Fields) -> str:
    if context.get("server_name"):
        return f"mcp__{text(context, 'server_name')}__{text(context, 'tool_name')}"
    return "mcp__" + tool.removeprefix("mcp_").replace("_", "__", 1) if tool.startswith("mcp_") else ""


def write_answer(name: str, answer: Answer) -> dict[str, object]:
    output = given(systemMessage=answer.message)
    if answer.decision == "ask":
        from dd_hooks.hosts.gemini.terminal import can_ask

        if can_ask():  # the confirmation shows only the message
            return {"decision": "ask", "reason": answer.reason, "systemMessage": answer.reason}
        answer.deny_instead()
    if answer.decision:
        return {**output, "decision": "deny", "reason": answer.reason or answer.context}
    if answer.context:
        output["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": answer.context}
    return output
