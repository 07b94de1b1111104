"""Memories that may no longer earn their place."""

from __future__ import annotations

import os
from dataclasses import dataclass

from dd_hooks.memory.duplicates import near_duplicates
from dd_hooks.memory.store import Store
from dd_hooks.state.log import usage
from dd_hooks.state.shapes import Summary
from dd_hooks.state.sources import Source

_KEPT_BY_AUTHOR = {
    "person": "a person wrote it",
    "migration": "it was migrated",
    "import": "it was imported",
    "unknown": "who wrote it is not on record",
    "agent": "",
}


@dataclass
class Idle:
    summary: Summary
    sessions: int
    kept_because: str  # empty if it may be archived in bulk


def idle_memories(store: Store) -> list[Idle]:
    """Live memories unused in the last `retire.after_sessions` sessions on this machine, or more."""
    used, needed = usage(store.project.shared_state), store.config.retire.after_sessions
    idle = []
    for summary in store.live():
        # The file's time is when this machine got this version: sessions before that gave it no chance.
        arrived = os.path.getmtime(os.path.join(store.root, summary["file"]))
        last = used["memories"][summary["id"]]["last_used"] if summary["id"] in used["memories"] else 0
        sessions = sum(start > max(arrived, last) for start in used["sessions"])
        if sessions >= needed and Source.of(summary).is_about_this_project:
            idle.append(Idle(summary, sessions, _protection(summary)))
    return idle


def _protection(summary: Summary) -> str:
    """Rare is not useless."""
    if summary["has_check"]:
        return "it has a check"
    if summary["kind"] == "trap":
        return "it is a trap"
    return _KEPT_BY_AUTHOR[summary["author"]]


def duplicate_pairs(store: Store) -> list[tuple[Summary, Summary]]:
    """A package's memory speaks where no other package's does, so it cannot be merged away."""
    pairs = near_duplicates(store.live())
    return [(one, other) for one, other in pairs if Source.of(one).package == Source.of(other).package]
