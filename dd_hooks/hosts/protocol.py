"""What a host's `transcripts.py` must provide. The event path imports this module for type checking only."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol


@dataclass(frozen=True)
class Heading:
    """What the start of a transcript says of it."""

    conversation: str  # a subagent's is its parent's; empty if unknown
    cwd: str
    agent: str = ""  # empty for the main agent


def prompt_payload(common: dict[str, Any], prompt: str, *, is_objection: bool) -> dict[str, Any]:
    return {**common, "hook_event_name": "UserPromptSubmit", "prompt": prompt, "is_objection": is_objection}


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
