"""What a transcript records, in terms that no host owns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from dd_hooks.engine.call import Call
from dd_hooks.hosts.event import BadPayload, Event

# "refused" by a hook or the person. "invalid": the client turned it down before any hook saw it.
Outcome = Literal["ran", "refused", "invalid", "unanswered"]


@dataclass(frozen=True, slots=True)
class Origin:
    at: str  # ISO 8601; empty if unknown
    cwd: str
    id: str = ""  # if the host has one that a fork keeps
    branch: str = ""
    agent: str = ""  # a subagent's id


@dataclass(slots=True)
class Prompt:
    """`turn` starts a turn, `queued` joins one, and an `answer` to a question or a call fires no hook."""

    origin: Origin
    text: str
    is_persons: bool = True  # and not a script's or another agent's
    given_as: Literal["turn", "queued", "answer"] = "turn"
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


@dataclass(slots=True)
class Notice:
    """The news that a background task has ended. The text names the task."""

    origin: Origin
    text: str
    ending: str  # completed, failed, or something else
    output: str = ""


@dataclass(slots=True)
class Mark:
    origin: Origin
    kind: Literal["turn_end", "interruption", "compaction"]


Entry = Prompt | Reply | ToolCall | Notice | Mark
ReadEvent = Callable[[Mapping[str, object], Mapping[str, str]], Event | None]


def call_as_hooks_see_it(read_event: ReadEvent, payload: Mapping[str, object]) -> Call:
    """By the host's own adapter. Of a call with faulty arguments, only the tool's name is known."""
    try:
        event = read_event(payload, {})
    except BadPayload:
        event = None
    return event.call if event else Call(str(payload.get("tool_name") or "unknown"), "")


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def joined_text(content: object) -> str:
    """Of a text, or of a list of parts of which some have one."""
    if isinstance(content, list):
        return "\n".join(
            filter(None, (string(each.get("text")) for each in content if isinstance(each, dict)))
        )
    return string(content)
