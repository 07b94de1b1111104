"""What a host must provide. The event path imports this module for type checking only."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from dd_hooks.hosts.event import Answer, Event
from dd_hooks.hosts.setup import Setup
from dd_hooks.state.project import Project


class Transcripts(Protocol):
    def of_project(self, root: str) -> list[Path]: ...

    def with_subagents(self, path: Path) -> list[Path]: ...

    def payloads(self, path: Path, project: Project) -> Iterator[dict[str, Any]]:
        """The hook payloads that the conversation gave rise to."""


class Host(Protocol):
    """`setup` and `transcripts` import what they give, which an event must not pay for."""

    @property
    def shell_variables(self) -> tuple[str, ...]:
        """One of these is set in the shell in which its agent runs commands."""

    def read_event(self, payload: Mapping[str, object], env: Mapping[str, str]) -> Event | None:
        """None for an event that is of no interest. Raises BadPayload."""

    def write_answer(self, name: str, answer: Answer) -> dict[str, object]: ...

    def setup(self) -> Setup: ...

    def transcripts(self) -> Transcripts | None: ...
