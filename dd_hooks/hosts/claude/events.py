"""Claude Code's events and answers."""

from __future__ import annotations

from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.engine.native import dumps
from dd_hooks.hosts.payload import MOMENTS, common_event, given, glob_search, part, parts, text
from dd_hooks.state.files import last_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.hosts.event import Answer, Event
    from dd_hooks.hosts.payload import Fields

_END_OF_OUTPUT = 64 * 1024
_UNFINISHED = ("running", "pending", None)
# All that is read of an event that can be sent to the MCP server.
PAYLOAD_FIELDS = """hook_event_name session_id cwd agent_id agent_type prompt prompt_id transcript_path
    tool_name tool_use_id tool_input tool_response duration_ms error is_interrupt background_tasks
    last_assistant_message""".split()


def read_event(payload: Fields, env: Mapping[str, str]) -> Event | None:
    # Copilot CLI runs Claude Code's hooks too, and would drop most of what they answer.
    if "COPILOT_PROJECT_DIR" in env or not (event := common_event(payload, MOMENTS)):
        return None
    # Compaction ends with a SubagentStop that has no type.
    if event.name == "SubagentStop" and (payload.get("agent_type") == "" or not event.agent):
        return None
    event.started_in = env.get("CLAUDE_PROJECT_DIR") or event.cwd
    event.attended = not env.get("CLAUDE_CODE_ENTRYPOINT", "sdk").startswith("sdk")
    event.is_notice = event.prompt.lstrip().startswith("<task-notification>")
    event.turn, transcript = text(payload, "prompt_id"), text(payload, "transcript_path")
    if transcript and not event.agent:
        event.find_rewound = lambda: _rewound(transcript, event.turn)
    if event.is_notice:
        event.task_ending = event.prompt.partition("<status>")[2].partition("</status>")[0]
        output_file = event.prompt.partition("<output-file>")[2].partition("</output-file>")[0]
        event.call.output = [last_bytes(output_file, _END_OF_OUTPUT).decode(errors="replace")]
    event.end.reply = lambda: text(payload, "last_assistant_message")
    if event.prompt.lstrip().startswith("/"):
        name = event.prompt.split(maxsplit=1)[0].removeprefix("/")
        event.skill = "" if "/" in name else name  # that is a path
    if isinstance(payload.get("background_tasks"), list):
        running = [each for each in parts(payload, "background_tasks") if each.get("status") in _UNFINISHED]
        event.end.tasks = [str(each.get("id")) for each in running]
        event.end.waits_for_subagent = any(each.get("type") == "subagent" for each in running)
    if event.moment in ("before", "after"):
        event.call = read_call(payload, event.started_in)
        event.call.failed |= event.name == "PostToolUseFailure"
    return event


def _rewound(transcript: str, turn: str) -> set[str] | None:
    from dd_hooks.hosts.claude.rewinds import rewound

    return rewound(transcript, turn)


def read_call(payload: Fields, root: str) -> Call:
    call = Call(text(payload, "tool_name", required=True), text(payload, "tool_use_id"))
    arguments, response = part(payload, "tool_input"), part(payload, "tool_response")
    if call.tool == "Read":
        call.reads = [text(arguments, "file_path", required=True)]
    elif call.tool in ("Grep", "Glob"):
        call.search = (text(arguments, "pattern"), text(arguments, "path"))
        call.search_shows_text = call.tool == "Grep"
        if call.tool == "Glob":
            call.search = glob_search(*call.search)
        elif arguments.get("output_mode") == "content":  # by default it shows only names
            from dd_hooks.hosts.searches import grep_filters

            call.filters = grep_filters([text(arguments, "path")], arguments)
    elif call.tool in ("Bash", "PowerShell"):
        call.command = text(arguments, "command", required=True)
        call.powershell = call.tool == "PowerShell"
        call.background = arguments.get("run_in_background") is True
        call.task = text(response, "backgroundTaskId")
        printed = (
            response.get("stdout"),
            response.get("stderr"),
            payload.get("error"),
            payload.get("tool_response"),
        )
        call.output = list(dict.fromkeys(each for each in printed if isinstance(each, str)))
        call.interrupted = _was_cut_short(payload)
    elif call.tool in ("Write", "Edit", "MultiEdit", "NotebookEdit"):
        call.edits = [_file_edit(call.tool, arguments)]
        call.original = text(response, "originalFile") or None
    elif call.tool.startswith("mcp__"):
        from dd_hooks.hosts.mcp_files import read_mcp_call

        read_mcp_call(call, call.tool, arguments, root)
        call.result = payload.get("tool_response")
    else:
        call.arguments = dumps(payload.get("tool_input"))
        _read_delegation(call, arguments, response)
    if isinstance(duration := payload.get("duration_ms"), int):
        call.milliseconds = duration
    return call


def _read_delegation(call: Call, arguments: Fields, response: Fields) -> None:
    """A skill or a subagent. Either may go on in the background."""
    if call.tool == "Skill":
        call.skill = text(arguments, "skill").strip().removeprefix("/")
        call.failed = response.get("success") is False
        call.task = text(response, "agentId") if response.get("background") is True else ""
    elif call.tool in ("Agent", "Task"):
        call.standard_name, call.agent_type = "Agent", text(arguments, "subagent_type") or "general-purpose"
        call.task = text(response, "agentId") if response.get("status") == "async_launched" else ""


def _was_cut_short(payload: Fields) -> bool:
    """A command that ran to its end and failed has an error that starts with its exit code."""
    if True in (payload.get("is_interrupt"), part(payload, "tool_response").get("interrupted")):
        return True
    error = str(payload.get("error") or "Exit code").removeprefix("Error: ")
    return not error.startswith("Exit code") or "Command timed out" in error[:100]


def _file_edit(tool: str, arguments: Fields) -> FileEdit:
    if tool == "NotebookEdit":
        return FileEdit(text(arguments, "notebook_path", required=True), text=text(arguments, "new_source"))
    path = text(arguments, "file_path", required=True)
    if tool == "Write":
        return FileEdit(path, content=text(arguments, "content"))
    edits = parts(arguments, "edits") if tool == "MultiEdit" else [arguments]
    replacements = [
        (text(edit, "old_string"), text(edit, "new_string"), edit.get("replace_all") is True)
        for edit in edits
    ]
    return FileEdit(path, replacements=replacements)


def write_answer(name: str, answer: Answer) -> dict[str, object]:
    if answer.decision == "deny":
        # When several hooks deny a call, the model is shown one reason, and every context.
        answer.context, answer.reason = answer.reason, answer.summary
    return plain_answer(name, answer)


def plain_answer(name: str, answer: Answer) -> dict[str, object]:
    # At Stop, context alone continues the turn.
    specific = {"additionalContext": answer.context} if answer.context else {}
    if answer.decision in ("deny", "ask"):
        specific |= {"permissionDecision": answer.decision, "permissionDecisionReason": answer.reason}
    output = {"hookEventName": name, **specific} if specific else None
    return given(hookSpecificOutput=output, systemMessage=answer.message)
