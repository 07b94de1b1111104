"""What one memory takes over from the others that are merged into it."""

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.drafting import canonical
from dd_hooks.memory.excuses import MOST_EXCUSES, excuses_of, inheriting_excuses
from dd_hooks.memory.format.schema import Fields
from dd_hooks.memory.learned import with_trial
from dd_hooks.memory.loading import MemoryFile

MERGED_INTO = "merged into"  # how the reason starts with which the others are archived


def refuse_a_wrong_merge(kept: MemoryFile, other: MemoryFile) -> None:
    if other.memory.id == kept.memory.id:
        raise Invalid("a memory cannot be merged into itself")
    if other.source.folder != kept.source.folder:
        both = f'"{kept.memory.title}" and "{other.memory.title}"'
        raise Invalid(f"{both} are in different stores; archive one instead")
    if other.memory.triggers and other.is_silent != kept.is_silent:
        watched = kept if kept.is_silent else other
        raise Invalid(
            f'"{watched.memory.title}" is only watched, which holds its triggers back; '
            "enforce it first, or keep both memories"
        )


def refuse_too_many_excuses(memories: list[MemoryFile]) -> None:
    refs = {excuse.ref for each in memories for excuse in excuses_of(each.memory)}
    if len(refs) > MOST_EXCUSES:
        remedy = "count some again, or keep the memories apart"
        raise Invalid(f"they have {len(refs)} excused breaches, and a rule holds {MOST_EXCUSES}; {remedy}")


def merged_changes(kept: MemoryFile, others: list[MemoryFile], body: str | None) -> Fields:
    before = canonical(kept.fields, kept.memory)
    merged = {**before, "body": body or before["body"]}
    for other in others:
        theirs = canonical(other.fields, other.memory)
        for key in ("triggers", "evidence", "revisit_when"):
            ours = merged.get(key, [])
            merged[key] = ours + [item for item in theirs.get(key, []) if item not in ours]
        if "check" in theirs and merged.setdefault("check", theirs["check"]) != theirs["check"]:
            remedy = "remove one first, or keep both memories"
            raise Invalid(Problem("a memory holds one, and these differ", remedy, "check"))
    return {key: value for key, value in merged.items() if value and value != before.get(key)}


def with_excuses_of(others: list[MemoryFile], kept: MemoryFile) -> MemoryFile:
    """A stored trial goes if it counted a breach that is now excused."""
    merged = kept
    for other in others:
        merged = inheriting_excuses(merged, other)
    return kept if merged.fields == kept.fields else with_trial(merged, None)
