"""What history is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

Role = Literal["person", "agent", "call", "result"]
ROLES: tuple[Role, ...] = ("person", "agent", "call", "result")
# Is given the items of some long work and a label, and yields each as its turn comes.
Progress = Callable[[list[Any], str], Iterable[Any]]


def no_progress(items: list[Any], label: str) -> Iterable[Any]:
    return items


@dataclass(frozen=True, slots=True)
class Record:
    """One event. A call and its result are two, and agree in all but `ref`, `at`, `role` and `text`."""

    ref: str
    conversation: str
    at: str  # ISO 8601, in UTC
    host: str
    person: str  # whose conversation it is; empty if unknown
    branch: str  # empty if unknown
    role: Role
    text: str
    tool: str = ""
    failed: bool = False  # by its status, or by what a piped run printed
    refused: bool = False  # the call did not run: a hook, the client or the person refused it
    agent: str = ""  # a subagent's id
    is_objection: bool = False  # of a person's words: they had just stopped the agent
    by_person: bool = False  # of a call: the person ran it, and not the agent
    commands: Sequence[str] = ()  # those that a call runs, as a person would name them
    error: str = ""  # the line that best says why it failed

    def as_json(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("ref", "conversation", "at", "person", "role", "text")}


@dataclass(frozen=True)
class Conversation:
    id: str
    host: str
    person: str
    first: str
    last: str
    name: str  # of its transcript


@dataclass(frozen=True)
class Said:
    """A person's words, and what the agent had just done."""

    record: Record
    reply: Record | None  # its last message since the person last spoke
    calls: Sequence[Record]  # its last few calls since then

    def as_json(self) -> dict[str, object]:
        before = [*self.calls, *([self.reply] if self.reply else [])]
        after = [{"ref": each.ref, "role": each.role, "text": each.text} for each in before]
        return {**self.record.as_json(), "after": after, "is_objection": self.record.is_objection}


@dataclass(frozen=True)
class Skipped:
    what: str
    why: str
    lines: int = 0  # if only so many of its lines were

    def __str__(self) -> str:
        return f"{self.what}: {self.why}"
