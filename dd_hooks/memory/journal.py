"""Writing memory files, and remembering each write so that it can be reported or taken back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store
from dd_hooks.state.shapes import Summary

Write = tuple[MemoryFile | None, MemoryFile]  # the file before, if any, and after


@dataclass
class Outcome:
    """The memory that was asked about, and every write."""

    memory: MemoryFile
    writes: list[Write] = field(default_factory=list)
    overrides: list[MemoryFile] = field(default_factory=list)  # of other stores, whose topic it has taken

    @property
    def others(self) -> list[MemoryFile]:
        return [after for _, after in self.writes if after.memory.id != self.memory.memory.id]

    @property
    def affected(self) -> list[MemoryFile]:
        """The stored memories that it changed or silenced, as they were before."""
        first = {after.memory.id: before for before, after in reversed(self.writes)}
        return [before for before in first.values() if before] + self.overrides

    def followed_by(self, later: Outcome) -> Outcome:
        return Outcome(later.memory, self.writes + later.writes, self.overrides + later.overrides)


class Journal:
    def __init__(self, store: Store, summaries: list[Summary], *, dry_run: bool) -> None:
        self._store, self._dry_run = store, dry_run
        self.summaries = {summary["id"]: summary for summary in summaries}
        self._writes: list[Write] = []
        self._reported = 0

    def rehearsal(self) -> Journal:
        """A copy that writes nothing."""
        return Journal(self._store, list(self.summaries.values()), dry_run=True)

    def write(self, before: MemoryFile | None, after: MemoryFile) -> MemoryFile:
        if not self._dry_run:
            self._store.write(after)
        self.summaries[after.memory.id] = after.summary()
        self._writes.append((before, after))
        return after

    def unreported(self) -> list[Write]:
        """The writes since this was last asked."""
        writes, self._reported = self._writes[self._reported :], len(self._writes)
        return writes

    def take_back(self, writes: list[Write]) -> None:
        for before, after in reversed(writes):
            if before:
                self.write(after, before)
            else:
                self._store.remove(after)
                del self.summaries[after.memory.id]

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        start = len(self._writes)
        try:
            yield
        except (Invalid, OSError):
            self._roll_back(self._writes[start:])
            raise
        finally:
            self.unreported()

    def _roll_back(self, writes: list[Write]) -> None:
        try:
            self.take_back(writes)
        except OSError as error:
            states = {after.path: self.summaries.get(after.memory.id) for _, after in writes}
            stand = ", ".join(f"{path} is {each['status']}" for path, each in states.items() if each)
            cause = f"it stopped halfway and could not be taken back ({error.strerror}): {stand}"
            raise Invalid(Problem(cause, "look at `git diff` once files can be written again")) from None


def competing(planned: list[Outcome]) -> dict[str, str]:
    """By id, the topic of each that would supersede another of them, or the same memory as another."""
    claims: dict[tuple[str, str], set[str]] = defaultdict(set)
    for outcome in planned:
        for each in (outcome.memory, *outcome.others):
            claims[each.source.folder, each.memory.topic].add(outcome.memory.memory.id)
    return {memory_id: topic for (_, topic), ids in claims.items() if len(ids) > 1 for memory_id in ids}
