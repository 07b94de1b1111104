"""Copilot CLI's tool calls. They have Claude Code's names, arguments of their own, and no id."""

from __future__ import annotations

import os

from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.engine.native import digest, dumps
from dd_hooks.hosts.payload import glob_search, part, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Literal

    from dd_hooks.hosts.event import Event
    from dd_hooks.hosts.payload import Fields

    Ending = Literal["", "running", "completed", "failed", "unknown"]

STANDARD_NAMES = {  # it translates the others itself
    "skill": "Skill",
    "powershell": "PowerShell",
    "exit_plan_mode": "ExitPlanMode",
    "web_fetch": "WebFetch",
    "web_search": "WebSearch",
    "update_todo": "TodoWrite",
    "ask_user": "AskUserQuestion",
}
_IN_BACKGROUND = "Agent started in background with agent_id: "
_SHELL = "shellId: "
_EXIT_CODE = " with exit code "
# What follows a shell's id, which the model may choose, in a result or a notification.
_AFTER_SHELL = (" completed", " failed", " was cancelled", " is ", " moved to ", ") has ", ">")


def read_call(payload: Fields, event: Event, env: Mapping[str, str]) -> Call:
    call = Call(text(payload, "tool_name", required=True), "")
    arguments, result = part(payload, "tool_input"), text(part(payload, "tool_result"), "text_result_for_llm")
    call.failed = event.name == "PostToolUseFailure"
    call.standard_name = STANDARD_NAMES.get(call.tool, call.tool)
    call.input = arguments
    if call.tool == "Read":
        call.reads = [text(arguments, "path")]
    elif call.tool in ("Grep", "Glob"):
        _read_search(call, arguments, event.cwd)
    elif call.tool in ("Edit", "Write"):
        call.edits = _edits(payload, arguments)
    elif call.tool in ("Bash", "powershell"):
        call.command = text(arguments, "command")
        call.powershell = call.tool == "powershell" or os.name == "nt"  # there, hooks hear it called Bash
        if event.moment == "after":
            _read_shell_result(call, result or text(payload, "error"))
    elif "-" in call.tool:
        from dd_hooks.hosts.copilot.servers import mcp_name
        from dd_hooks.hosts.mcp_files import read_mcp_call

        call.tool, call.result = mcp_name(call.tool, env), result
        read_mcp_call(call, call.tool, arguments, event.cwd)
    else:
        call.arguments = dumps(payload.get("tool_input"))
        if call.tool == "skill":
            call.skill = text(arguments, "skill")
        elif call.tool == "Agent":
            call.agent_type = text(arguments, "agent_type")
            if result.startswith(_IN_BACKGROUND):
                call.task = result.removeprefix(_IN_BACKGROUND).partition(". ")[0]
    return call


def _read_search(call: Call, arguments: Fields, cwd: str) -> None:
    """A search has one place. Of any others, the files that it would show count as read."""
    paths = arguments.get("paths")
    listed = paths if isinstance(paths, list) else [paths]
    places = [each for each in listed if isinstance(each, str)]
    pattern = text(arguments, "pattern")
    first = places[0] if places else ""
    if call.tool == "Glob":
        call.search = glob_search(pattern, first)
    else:
        call.search, call.search_shows_text = (pattern, first), True
        if arguments.get("output_mode") == "content":  # by default it shows only names
            from dd_hooks.hosts.searches import grep_filters

            call.filters = grep_filters(places, arguments)
        call.reads = [place for place in places[1:] if os.path.isfile(os.path.join(cwd, place))]


def _edits(payload: Fields, arguments: Fields) -> list[FileEdit]:
    if isinstance(patch := payload.get("tool_input"), str):
        from dd_hooks.engine.patches import patch_edits

        return patch_edits(patch)
    path = text(arguments, "path")
    if "file_text" in arguments:
        return [FileEdit(path, content=text(arguments, "file_text"))]
    return [FileEdit(path, replacements=[(text(arguments, "old_str"), text(arguments, "new_str"), False)])]


def _read_shell_result(call: Call, result: str) -> None:
    """A command that fails is reported as a success, and only its last line says otherwise."""
    task, ending = shell_ending(result)
    call.output = [result]
    if ending == "running":
        call.task = task
    else:
        call.failed, call.interrupted = ending != "completed", ending in ("", "unknown")


def shell_ending(news: str) -> tuple[str, Ending]:
    """A name for the shell that the text last speaks of, and how its command stands."""
    _, found, rest = news.rpartition(_SHELL)
    ends = [rest.index(mark) for mark in _AFTER_SHELL if mark in rest]
    if not (found and ends):
        return "", ""
    task, state = digest(rest[: min(ends)]), rest[min(ends) :]
    if state.startswith((">", " is ", " moved to ")):
        return task, "running"
    if _EXIT_CODE in state:
        return task, "completed" if state.partition(_EXIT_CODE)[2].startswith("0") else "failed"
    return task, "completed" if "successfully" in state else "unknown"
