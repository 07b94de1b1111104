"""Evidence that has changed since it was recorded, and how."""

from __future__ import annotations

import os
from dataclasses import dataclass
from difflib import unified_diff
from typing import Literal

from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store
from dd_hooks.state.files import evidence_changed
from dd_hooks.state.sources import Source

Doubtful = dict[tuple[str, str], list[MemoryFile]]  # by the path and the recorded hash of the evidence


@dataclass
class StaleEvidence:
    path: str
    memories: list[MemoryFile]  # those that recorded the same version of it
    difference: list[str] | None  # None if git does not have that version


def state_of(root: str, path: str, sha256: str) -> Literal["missing", "changed", "unchanged", "unhashed"]:
    if not os.path.exists(os.path.join(root, path.replace("\0", ""))):
        return "missing"
    if not sha256:
        return "unhashed"
    return "changed" if evidence_changed(root, path, sha256.lower()) else "unchanged"


def doubtful_memories(store: Store) -> Doubtful:
    """A file that is gone cannot be confirmed."""
    found: Doubtful = {}
    for summary in store.live():
        if Source.of(summary).is_about_this_project:
            loaded = store.load(summary)
            for path, sha256 in loaded.rule["evidence"]:
                if state_of(store.root, path, sha256) == "changed":
                    found.setdefault((path, sha256), []).append(loaded)
    return found


def stale_evidence(doubtful: Doubtful, repository: Repository) -> list[StaleEvidence]:
    stale = []
    for (path, sha256), memories in sorted(doubtful.items()):
        then, now = repository.text_when(path, sha256), repository.text(path)
        difference = None
        if then is not None and now is not None:
            difference = list(unified_diff(then.splitlines(), now.splitlines(), lineterm=""))[2:]
        stale.append(StaleEvidence(path, memories, difference))
    return stale
