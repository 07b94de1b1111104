"""What a transcript records, in terms that no host owns."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from dd_hooks.engine.call import Call
from dd_hooks.engine.failures import failure_line
from dd_hooks.hosts.event import BadPayload, Event

# "refused" by a hook or the person. "invalid": the client turned it down before any hook saw it.
# "unknown": the host records no results. Such a call is played as if it ran, and proves nothing.
Outcome = Literal["ran", "refused", "invalid", "unanswered", "unknown"]
_MAY_SWITCH = re.compile(r"\bgit (-C \S+ )?(switch|checkout)\b(?! --\s)|\bgh pr checkout\b")
_SWITCH_BY_NAME = re.compile(r"git (?:checkout -[bB]|switch -[cC]|switch) (\w[\w./-]*)(?![^\s;&])")


@dataclass(frozen=True, slots=True)
class Origin:
    at: str  # ISO 8601; empty if unknown
    cwd: str
    id: str = ""  # if the host has one that a fork keeps
    branch: str = ""
    agent: str = ""  # a subagent's id


@dataclass(slots=True)
class Prompt:
    """`turn` starts a turn, and `queued` joins one.

    An `answer` to a question or a call fires no hook. Nor does a `note`, which the client wrote.
    """

    origin: Origin
    text: str
    is_persons: bool = True  # and not a script's or another agent's
    given_as: Literal["turn", "queued", "answer", "note"] = "turn"
    skill: str = ""


@dataclass(slots=True)
class Reply:
    origin: Origin
    text: str


@dataclass(slots=True)
class ToolCall:
    """A call with its result. A reader gives it once it has ended."""

    origin: Origin
    call: Call
    arguments: object = None
    output: str = ""
    outcome: Outcome = "ran"
    ended: str = ""
    by_person: bool = False  # they ran it themselves, as with `! npm test`


@dataclass(slots=True)
class Notice:
    """The news that a background task has ended. The text names the task."""

    origin: Origin
    text: str
    ending: str  # completed, failed, or something else
    output: str = ""


@dataclass(slots=True)
class Mark:
    """A reader also gives an `interruption` where its transcript breaks off in the middle of a turn."""

    origin: Origin
    kind: Literal["turn_end", "interruption", "compaction"]


Entry = Prompt | Reply | ToolCall | Notice | Mark
ReadEvent = Callable[[Mapping[str, object], Mapping[str, str]], Event | None]


def call_as_hooks_see_it(read_event: ReadEvent, payload: Mapping[str, object]) -> Call:
    """By the host's own adapter. Of a call with faulty arguments, only the tool's name is known."""
    try:
        event = read_event(payload, {})
    except (BadPayload, RecursionError):
        event = None
    return event.call if event else Call(str(payload.get("tool_name") or "unknown"), "")


def persons_run(origin: Origin, command: str, output: str, status: int | None = None) -> ToolCall:
    """Where the host records no status, the output tells whether the command failed."""
    call = Call("Bash", "")
    call.command = command
    call.failed = bool(failure_line(output) if status is None else status)
    return ToolCall(origin, call, {"command": command}, output, by_person=True)


def branch_after(entry: Entry, branch: str) -> str:
    """For a host that records only the first. It is unknown after a switch that is not plain to see."""
    if not (isinstance(entry, ToolCall) and entry.outcome == "ran"):
        return branch
    for switch in _MAY_SWITCH.finditer(entry.call.command):
        named = _SWITCH_BY_NAME.match(entry.call.command, switch.start())
        branch = named[1] if named and not entry.call.failed else ""
    return branch


def is_our_refusal(error: str) -> bool:
    """Where a host gives a hook's reason as the call's error, with nothing to tell them apart."""
    return error.startswith(("[CHECK] ", "Project memory", "dd-hooks ", "dd-hooks: "))


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def joined_text(content: object) -> str:
    """Of a text, or of a list of parts of which some have one."""
    if isinstance(content, list):
        return "\n".join(
            filter(None, (string(each.get("text")) for each in content if isinstance(each, dict)))
        )
    return string(content)
