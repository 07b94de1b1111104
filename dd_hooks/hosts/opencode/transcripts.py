"""Reading an OpenCode session. A line has one part, and the message that it belongs to."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path

from dd_hooks.engine.failures import failure_line
from dd_hooks.hosts.entries import (
    Entry,
    Mark,
    Origin,
    Outcome,
    Prompt,
    Reply,
    ToolCall,
    call_as_hooks_see_it,
    is_our_refusal,
    string,
)
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.opencode.database import SESSION, sessions
from dd_hooks.hosts.opencode.events import read_event
from dd_hooks.hosts.payload import part
from dd_hooks.hosts.protocol import Fields, Heading, Transcript

_NOBODY_TO_ASK = '{"permission":"question","pattern":"*","action":"deny"}'  # as in `opencode run`
_RUN_BY_THE_PERSON = "The following tool was executed by the user"
_REJECTED, _FORBIDDEN = "The user rejected permission", "The user has specified a rule"


def of_projects(roots: list[str], env: Mapping[str, str]) -> list[Transcript]:
    folder = hosts_folder(env, "XDG_DATA_HOME", ".local/share") / "opencode"
    file = folder / (env.get("OPENCODE_DB") or "opencode.db")
    return sessions(file, roots) if file.is_file() else []


def beside(path: Path) -> list[Path]:
    return []


def heading(line: Fields, file: Path | None) -> Heading | None:
    if line.get("type") != SESSION:
        return None
    own, parent = string(line.get("id")), string(line.get("parent"))
    return Heading(parent or own, string(line.get("directory")), own if parent else "")


def entries(lines: Iterable[Fields], heading: Heading) -> Iterator[Entry]:
    is_scripted = False
    by_person = False
    is_in_a_turn = False
    origin = Origin("", heading.cwd)
    for line in lines:
        is_scripted |= _NOBODY_TO_ASK in string(line.get("permission"))
        message, piece = part(line, "message"), part(line, "part")
        origin = _origin(line, heading)
        text = (
            "" if piece.get("synthetic") or piece.get("type") != "text" else string(piece.get("text")).strip()
        )
        if piece.get("type") == "tool":
            yield from _of_call(piece, origin, by_person=by_person)
        elif piece.get("type") == "compaction":
            yield Mark(origin, "compaction")
        elif text and message.get("role") == "user" and not heading.agent:
            typed = text.removeprefix('"').removesuffix('"') if is_scripted else text
            yield Prompt(origin, typed, not is_scripted, "queued" if is_in_a_turn else "turn")
        elif text and message.get("role") == "assistant" and message.get("summary") is not True:
            yield Reply(origin, text)
        if part(message, "error").get("name") == "MessageAbortedError":
            yield Mark(origin, "interruption")
        by_person = bool(piece.get("synthetic")) and piece.get("text") == _RUN_BY_THE_PERSON
        if message.get("role") == "assistant":
            is_in_a_turn = message.get("finish") == "tool-calls"
    if is_in_a_turn:
        yield Mark(origin, "interruption")


def _origin(line: Fields, heading: Heading) -> Origin:
    """A fork gives each copy a new id, but keeps the time of its message and those of its part."""
    piece = part(line, "part")
    started = (part(piece, "time") or part(part(piece, "state"), "time")).get("start")
    at = _time(started or part(part(line, "message"), "time").get("created") or line.get("created"))
    name = string(piece.get("callID")) or string(piece.get("text"))[:20]
    return Origin(at, heading.cwd, name, agent=heading.agent)


def _time(milliseconds: object) -> str:
    if isinstance(milliseconds, int | float) and 0 < milliseconds < 10**14:
        return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat()
    return ""


def _of_call(piece: Fields, origin: Origin, *, by_person: bool) -> Iterator[Entry]:
    state = part(piece, "state")
    error, metadata = string(state.get("error")), part(state, "metadata")
    output = error or string(state.get("output"))
    payload = {
        "hook_event_name": "PostToolUseFailure" if error else "PostToolUse",
        "cwd": origin.cwd,
        "tool_name": piece.get("tool"),
        "tool_use_id": piece.get("callID"),
        "tool_input": state.get("input"),
        "tool_response": {"output": output, "exit": metadata.get("exit")},
    }
    call = call_as_hooks_see_it(read_event, payload)
    call.failed |= bool(error) or call.tool == "invalid"
    outcome = "invalid" if call.tool == "invalid" else _outcome(string(state.get("status")), error)
    if by_person:  # no status is recorded
        call.interrupted = "User aborted the command" in output
        call.failed = call.interrupted or bool(error or failure_line(output))
    ended = _time(part(state, "time").get("end"))
    yield ToolCall(origin, call, state.get("input"), output, outcome, ended, by_person)
    if error.startswith(_REJECTED):
        yield Mark(origin, "interruption")
        if words := error.partition("feedback: ")[2].strip():
            yield Prompt(origin, words, given_as="answer")
    elif call.tool == "question" and isinstance(answers := metadata.get("answers"), list):
        chosen = (string(answer) for each in answers if isinstance(each, list) for answer in each)
        if words := "\n".join(chosen).strip():
            yield Prompt(origin, words, given_as="answer")


def _outcome(status: str, error: str) -> Outcome:
    if error.startswith((_REJECTED, _FORBIDDEN)) or is_our_refusal(error):
        return "refused"
    return "ran" if status in ("completed", "error") and error != "Tool execution aborted" else "unanswered"
