"""Whether a memory is enforced, and `review.switched`: when, while it was live, that began or ceased."""

from contextlib import suppress
from datetime import datetime

from pydantic import BaseModel

from dd_hooks.memory.drafting import now
from dd_hooks.memory.format.schema import LIVE, Memory
from dd_hooks.memory.journal import Outcome
from dd_hooks.memory.learned import learned_of, tried_as, with_trial
from dd_hooks.memory.loading import SILENT, MemoryFile


class Switch(BaseModel):
    at: str
    enforced: bool  # from then on


def is_enforced(memory: Memory) -> bool:
    """Whether it has a check that can speak to the agent."""
    return memory.check is not None and memory.check.given.get("enforce") != "watch"


def no_longer_enforced(outcome: Outcome) -> list[Memory]:
    """Return the rules, as they were, whose place has been taken by a memory that enforces nothing."""
    successor = outcome.memory.memory
    if not successor.live or is_enforced(successor):
        return []
    return [each.memory for each in outcome.affected if each.memory.live and is_enforced(each.memory)]


def silenced(before: Memory, watching: MemoryFile) -> MemoryFile:
    """Return the memory as one that tells the agent nothing. Its trial keeps only the breaches."""
    watching = watching.with_review_note(SILENT, True)
    learned = learned_of(before)
    if learned is None or learned.trial is None:
        return watching
    changes = {"interruptions": 0, "delivered_in": 0, "tried_as": tried_as(watching.memory)}
    return with_trial(watching, learned.trial.model_copy(update=changes))


def switches_of(memory: Memory) -> list[Switch]:
    entries = (memory.review.model_extra or {}).get("switched")
    switches = []
    for entry in entries if isinstance(entries, list) else []:
        with suppress(ValueError):  # of the entry's shape, or of its time
            switch = Switch.model_validate(entry)
            datetime.fromisoformat(switch.at)
            switches.append(switch)
    return switches


def noting_switch(before: MemoryFile, after: MemoryFile) -> MemoryFile:
    if before.is_silent and not after.is_silent:
        after = after.with_review_note(SILENT, None)
    if not before.memory.live or is_enforced(before.memory) == is_enforced(after.memory):
        return after
    return _with_switches(after, Switch(at=now(), enforced=is_enforced(after.memory)))


def archived_while_enforced(memory: Memory) -> str:
    """Return when that was, or nothing."""
    note = memory.archive_note
    if memory.status != "archived" or not is_enforced(memory):
        return ""
    return str(note.get("at", "")) if note.get("from") in LIVE else ""


def noting_absence(before: MemoryFile, restored: MemoryFile) -> MemoryFile:
    """While it was superseded, its successor's record tells what was enforced."""
    since = now() if before.memory.status == "superseded" else archived_while_enforced(before.memory)
    if not (since and is_enforced(restored.memory)):
        return restored
    return _with_switches(restored, Switch(at=since, enforced=False), Switch(at=now(), enforced=True))


def _with_switches(loaded: MemoryFile, *added: Switch) -> MemoryFile:
    switches = [*switches_of(loaded.memory), *added]
    return loaded.with_review_note("switched", [switch.model_dump() for switch in switches])
