"""What a rule keeps under `review.excused`: the breaches of which a person said "that was fine"."""

from contextlib import suppress

from pydantic import BaseModel, ValidationError

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.format.schema import Memory
from dd_hooks.memory.learned import with_trial
from dd_hooks.memory.loading import MemoryFile

MOST_EXCUSES = 30


class Excuse(BaseModel):
    ref: str
    reason: str = ""
    at: str = ""
    among: int = 0  # how many breaches the rule had in history then, excused ones included
    tried_as: str = ""  # the digest of its check then


def excuses_of(memory: Memory) -> list[Excuse]:
    """An entry that is damaged excuses nothing."""
    entries = (memory.review.model_extra or {}).get("excused")
    excuses = []
    for entry in entries if isinstance(entries, list) else []:
        with suppress(ValidationError):
            excuses.append(Excuse.model_validate(entry))
    return excuses


def with_excuse(loaded: MemoryFile, excuse: Excuse) -> MemoryFile:
    """A stored trial goes, since it counted that breach."""
    others = [each for each in excuses_of(loaded.memory) if each.ref != excuse.ref]
    if len(others) >= MOST_EXCUSES:
        problem = f"has {MOST_EXCUSES} breaches already, so the rule is broader than you mean"
        raise Invalid(
            Problem(problem, "narrow it with `dd-hooks edit` or `dd-hooks learn`", "review.excused")
        )
    return with_trial(_with_excuses(loaded, [*others, excuse]), None)


def without_excuse(loaded: MemoryFile, ref: str) -> MemoryFile:
    excuses = excuses_of(loaded.memory)
    if ref not in [each.ref for each in excuses]:
        raise Invalid(Problem("no breach is excused there", "`dd-hooks show` lists those that are", "--at"))
    return with_trial(_with_excuses(loaded, [each for each in excuses if each.ref != ref]), None)


def inheriting_excuses(revision: MemoryFile, revised: MemoryFile | None) -> MemoryFile:
    """What was fine under a rule is fine under its revision."""
    inherited = excuses_of(revised.memory) if revised and revision.memory.check else []
    if not inherited:
        return revision
    by_ref = {each.ref: each for each in (*inherited, *excuses_of(revision.memory))}
    return _with_excuses(revision, list(by_ref.values())[-MOST_EXCUSES:])


def _with_excuses(loaded: MemoryFile, excuses: list[Excuse]) -> MemoryFile:
    return loaded.with_review_note("excused", [each.model_dump() for each in excuses] or None)
