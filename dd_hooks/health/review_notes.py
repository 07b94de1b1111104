"""Notes under `review` that the audit counts by, and would pass over if they were damaged."""

from collections.abc import Iterator

from dd_hooks.health.diagnostic import Diagnostic
from dd_hooks.memory.enforcing import switches_of
from dd_hooks.memory.excuses import excuses_of
from dd_hooks.memory.loading import MemoryFile


def damaged_notes(loaded: MemoryFile) -> Iterator[Diagnostic]:
    notes = loaded.memory.review.model_extra or {}
    for key, readable, shape in (
        ("excused", len(excuses_of(loaded.memory)), '{"ref": "REF", "reason": "why"}'),
        ("switched", len(switches_of(loaded.memory)), '{"at": "2026-01-31T09:00:00Z", "enforced": true}'),
    ):
        entries = notes.get(key) or []
        if not isinstance(entries, list) or readable < len(entries):
            problem = "has something that the audit cannot read, and leaves out"
            yield Diagnostic.about(loaded, "format", f"review.{key}", "", problem, f"write a list of {shape}")
