"""What a host must provide. The event path imports this module for type checking only."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from dd_hooks.hosts.event import Answer, Event
from dd_hooks.hosts.setup import Setup


@dataclass(frozen=True)
class Heading:
    """What the start of a transcript says of it."""

    conversation: str  # a subagent's is its parent's; empty if unknown
    cwd: str
    agent: str = ""  # empty for the main agent


class Transcripts(Protocol):
    ENTRY_TYPES: frozenset[str]

    def of_projects(self, roots: list[str]) -> list[Path]:
        """Those that may have been made in these folders."""

    def heading(self, entry: dict[str, Any]) -> Heading | None:
        """None for an entry that says nothing of that, or that is another host's."""

    def subagents_of(self, path: Path) -> list[Path]: ...

    def payloads(self, entries: Iterable[dict[str, Any]], heading: Heading) -> Iterator[dict[str, Any]]:
        """The hook payloads that the entries gave rise to, each with a `timestamp`.

        A prompt has `is_objection` if it follows an interruption or a refusal. What no hook saw has no
        event name.
        """


class Host(Protocol):
    """`setup` and `transcripts` import what they give, which an event must not pay for."""

    @property
    def shell_variables(self) -> tuple[str, ...]:
        """One of these is set in the shell in which its agent runs commands."""

    def read_event(self, payload: Mapping[str, object], env: Mapping[str, str]) -> Event | None:
        """None for an event that is of no interest. Raises BadPayload."""

    def write_answer(self, name: str, answer: Answer) -> dict[str, object]: ...

    def printed(self, output: dict[str, object], /) -> str:
        """That answer as it goes to standard output."""

    def setup(self) -> Setup: ...

    def transcripts(self) -> Transcripts | None: ...
