"""Finding the memories that an offer is like, however it is worded."""

import json

from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.merging import MERGED_INTO
from dd_hooks.memory.store import Store

# The keys that say what a check demands or forbids. The others say only where, when and how firmly.
_DEMANDS = ("unless_ran", "unless_changed", "never", "if_touched", "if_command", "if_content", "if_syntax")


def rejected_like(store: Store, draft: MemoryFile) -> MemoryFile | None:
    for summary in store.summaries():
        if summary["status"] == "archived":
            other = store.load(summary)
            if _was_rejected(other) and _are_alike(draft, other):
                return other
    return None


def live_like(store: Store, draft: MemoryFile) -> list[MemoryFile]:
    """Return the live memories, of any store, that the draft revises, would override, or repeats."""
    memory = draft.memory
    alike = []
    for summary in store.live():
        is_displaced = summary["topic"] == memory.topic or summary["id"] == memory.replaces
        if is_displaced or (memory.check and summary["has_check"] and _repeats(draft, store.load(summary))):
            alike.append(store.load(summary))
    return alike


def _was_rejected(loaded: MemoryFile) -> bool:
    note = loaded.memory.archive_note
    if str(note.get("reason")).startswith(MERGED_INTO):
        return False
    return note.get("from") == "candidate"


def _are_alike(draft: MemoryFile, other: MemoryFile) -> bool:
    if draft.memory.topic == other.memory.topic:
        return True
    if draft.memory.check:
        return not _demands(draft).isdisjoint(_demands(other))
    return draft.memory.triggers == other.memory.triggers


def _repeats(draft: MemoryFile, rule: MemoryFile) -> bool:
    """The same demand elsewhere, such as the same tests for other files, is a rule of its own."""
    return _effect(draft) == _effect(rule)


def _effect(loaded: MemoryFile) -> dict[str, object]:
    given = loaded.memory.check.given if loaded.memory.check else {}
    return {key: value for key, value in given.items() if key not in ("say", "examples")}


def _demands(loaded: MemoryFile) -> set[str]:
    effect = _effect(loaded)
    keys = [key for key in _DEMANDS if key in effect] or ["unless_content"]
    demands: set[str] = set()
    for key in keys:
        value = effect.get(key, [])
        entries = value if isinstance(value, list) else [value]
        demands.update(json.dumps([key, entry], default=str) for entry in entries)
    return demands
