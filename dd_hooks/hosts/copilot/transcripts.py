"""Reading a Copilot CLI transcript. Its subagents are in the same file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from dd_hooks.hosts.copilot.calls import shell_ending
from dd_hooks.hosts.copilot.events import TYPED_SKILL, read_event
from dd_hooks.hosts.entries import (
    Entry,
    Mark,
    Notice,
    Origin,
    Outcome,
    Prompt,
    Reply,
    ToolCall,
    branch_after,
    call_as_hooks_see_it,
    string,
)
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.payload import own_words, part
from dd_hooks.hosts.protocol import Fields, Heading, Transcript, in_files

# Hooks are given these names in place of the transcript's.
_NAMES_FOR_HOOKS = {
    "bash": "Bash",
    "view": "Read",
    "create": "Write",
    "edit": "Edit",
    "apply_patch": "Edit",
    "grep": "Grep",
    "rg": "Grep",
    "glob": "Glob",
    "task": "Agent",
    "web_fetch": "WebFetch",
    "web_search": "WebSearch",
    "ask_user": "AskUserQuestion",
    "update_todo": "TodoWrite",
}
_BEFORE_A_PERSONS_WORDS = ("User selected: ", "User responded: ", "User feedback: ")


def of_projects(roots: list[str], env: Mapping[str, str]) -> list[Transcript]:
    found = in_files(hosts_folder(env, "COPILOT_HOME", ".copilot").glob("session-state/*/events.jsonl"))
    return [replace(each, name=f"{Path(each.location).parent.name}/{each.name}") for each in found]


def beside(path: Path) -> list[Path]:
    return []


def heading(line: Fields, file: Path | None) -> Heading | None:
    if line.get("type") != "session.start":
        return None
    data = part(line, "data")
    return Heading(string(data.get("sessionId")), string(part(data, "context").get("cwd")))


def entries(lines: Iterable[Fields], heading: Heading) -> Iterator[Entry]:
    started: dict[str, tuple[Origin, Fields]] = {}
    cwd, branch = heading.cwd, ""
    for line in lines:
        data = part(line, "data")
        if line.get("type") in ("session.start", "session.resume", "session.context_changed"):
            context = part(data, "context") or data
            cwd, branch = string(context.get("cwd")) or cwd, string(context.get("branch"))
        at, name, agent = (string(line.get(key)) for key in ("timestamp", "id", "agentId"))
        origin, call_id = Origin(at, cwd, name, branch, agent), string(data.get("toolCallId"))
        if line.get("type") == "tool.execution_start":
            started[call_id] = (origin, data)
        elif line.get("type") == "tool.execution_complete" and call_id in started:
            entry = _tool_call(*started.pop(call_id), data, at)
            branch = branch_after(entry, branch)
            yield entry
            yield from _in_result(entry, origin)
        else:
            yield from _said(string(line.get("type")), data, origin)
    for origin, start in started.values():
        yield _tool_call(origin, start, {}, "")


def _said(kind: str, data: Fields, origin: Origin) -> Iterator[Entry]:
    text = string(data.get("content"))
    match kind:
        case "user.message" if not origin.agent and (typed := own_words(text).strip()):
            skill = typed.removeprefix(TYPED_SKILL).partition('"')[0] if typed.startswith(TYPED_SKILL) else ""
            is_persons = data.get("source") in (None, "user") and not skill
            is_queued = data.get("delivery") == "steering"
            yield Prompt(origin, typed, is_persons, "queued" if is_queued else "turn", skill)
        case "assistant.message" if text.strip():
            yield Reply(origin, text)
        case "subagent.completed" | "subagent.failed":
            yield Mark(origin, "turn_end")
            yield Notice(replace(origin, agent=""), origin.agent, kind.removeprefix("subagent."))
        case "session.compaction_complete":
            yield Mark(origin, "compaction")
        case "abort":
            yield Mark(origin, "interruption")


def _tool_call(origin: Origin, start: Fields, end: Fields, ended: str) -> ToolCall:
    name, error = string(start.get("toolName")), part(end, "error")
    if start.get("mcpServerName"):
        name = f"mcp__{start['mcpServerName']}__{start.get('mcpToolName')}"
    output = string(part(end, "result").get("content")) or string(error.get("message"))
    payload = {
        "hook_event_name": "PostToolUse" if end.get("success") else "PostToolUseFailure",
        "cwd": origin.cwd,
        "tool_name": _NAMES_FOR_HOOKS.get(name, name),
        "tool_input": start.get("arguments"),
        "tool_result": {"text_result_for_llm": output},
    }
    call = call_as_hooks_see_it(read_event, payload)
    call.failed |= not end.get("success")
    outcome: Outcome = "ran" if end else "unanswered"
    if error.get("code") in ("denied", "rejected"):
        outcome = "refused"
    return ToolCall(origin, call, start.get("arguments"), output, outcome, ended)


def _in_result(entry: ToolCall, origin: Origin) -> Iterator[Entry]:
    """The end of a background command, or a person's words."""
    if entry.call.tool in ("read_bash", "read_powershell"):
        task, ending = shell_ending(entry.output)
        if ending not in ("", "running"):
            yield Notice(origin, task, ending, entry.output)
    elif entry.call.tool == "AskUserQuestion" or entry.outcome == "refused":
        for lead in _BEFORE_A_PERSONS_WORDS:
            if words := entry.output.partition(lead)[2].strip():
                yield Prompt(origin, words, given_as="answer")
                return
