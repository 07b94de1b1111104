"""What drafts would have done in past conversations, by the hook's own handlers."""

from collections import defaultdict
from dataclasses import dataclass, field

from dd_hooks.engine.text import counted
from dd_hooks.history.reading import History
from dd_hooks.memory.indexing import index_of
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store
from dd_hooks.simulate.replay import Hit, replay


@dataclass
class Trial:
    conversations: int
    hits: list[Hit] = field(default_factory=list)

    def of(self, *outcomes: str) -> list[Hit]:
        return [hit for hit in self.hits if hit.what in outcomes]

    @property
    def text(self) -> str:
        if not self.conversations:
            return ""
        parts = []
        if paused := self.of("paused"):
            parts.append(f"paused {counted(len(paused), 'call')}")
        if reported := self.of("reported"):
            parts.append(f"reported {counted(len(reported), 'slip')}")
        everything = counted(self.conversations, "conversation")
        if not parts and (reached := {hit.conversation for hit in self.of("delivered")}):
            parts.append(f"been delivered in {len(reached)} of {everything}")
        return f"would have {' and '.join(parts)}" if parts else f"would have said nothing in {everything}"


def try_drafts(store: Store, drafts: list[MemoryFile], history: History) -> dict[str, Trial]:
    """All in one pass, by id."""
    trials: dict[str, Trial] = defaultdict(lambda: Trial(len(history.conversations)))
    if drafts:
        for hit in replay(store.project, index_of(drafts, store.config.settings()), history).hits:
            trials[hit.memory].hits.append(hit)
    return trials
