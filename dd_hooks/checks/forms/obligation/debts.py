"""What an agent still owes in one worktree, by obligation. It is plain data, which others store."""

from __future__ import annotations

from dd_hooks.checks.tree import ABSENT, NOT_TEXT, fingerprint
from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.keys import is_about

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypedDict

    from dd_hooks.checks.change import FileChange
    from dd_hooks.engine.compiled import Check

    class Debt(TypedDict):
        files: dict[str, tuple[str, int]]  # how each was before the debt, and when it was last changed
        counterparts: dict[str, str]  # how the files of `unless_changed` were before the agent changed them
        raised: bool  # the agent has heard of it as it stands
        left: bool  # the person has heard that it was left


class Debts:
    def __init__(
        self,
        by_memory: dict[str, Debt],
        fingerprint_now: Callable[[str], str],
        changed_in_session: Callable[[], list[str]],
    ) -> None:
        self._by_memory, self._fingerprint_now = by_memory, fingerprint_now
        self._ask_git = changed_in_session
        self._changed_in_session: list[str] | None = None

    def memories(self) -> list[str]:
        return list(self._by_memory)

    def note_change(self, check: Check, path: str, change: FileChange, now: int, *, opens: bool) -> None:
        before = fingerprint(change.before, exists="edit" in change.kinds)
        originals = {change.moved_from: before, path: ABSENT} if change.moved_from else {path: before}
        debt = self._by_memory.setdefault(
            check["memory"], {"files": {}, "counterparts": {}, "raised": False, "left": False}
        )
        for name, original in originals.items():
            if matches_any(check["counterparts"], name):
                debt["counterparts"].setdefault(name, original)
            if opens and is_about(check, name):
                first, _ = debt["files"].get(name, (original, 0))
                debt["files"][name] = (first, now)
                if self._differs(name, first):
                    debt["raised"] = debt["left"] = False
                else:
                    del debt["files"][name]

    def note_run(self, memory: str, started: int) -> None:
        """It settles the changes that were made before it started."""
        if debt := self._by_memory.get(memory):
            debt["files"] = {
                path: (first, when) for path, (first, when) in debt["files"].items() if when > started
            }

    def owed_for(self, check: Check) -> list[str]:
        """The files that keep a debt open."""
        debt = self._by_memory.get(check["memory"])
        files = debt["files"] if debt else {}
        owed = sorted(
            path for path, (first, _) in files.items() if is_about(check, path) and self._differs(path, first)
        )
        return [] if owed and self.has_counterpart(check) else owed

    def has_counterpart(self, check: Check) -> bool:
        """Whether a file of `unless_changed` has changed."""
        if not check["counterparts"]:
            return False
        debt = self._by_memory.get(check["memory"])
        if debt and any(self._differs(path, first) for path, first in debt["counterparts"].items()):
            return True
        if self._changed_in_session is None:
            self._changed_in_session = self._ask_git()
        return any(matches_any(check["counterparts"], path) for path in self._changed_in_session)

    def was_raised(self, memory: str) -> bool:
        return memory in self._by_memory and self._by_memory[memory]["raised"]

    def note_raised(self, memory: str) -> None:
        if memory in self._by_memory:
            self._by_memory[memory]["raised"] = True

    def note_left(self, memory: str) -> bool:
        """True the first time for a debt."""
        debt = self._by_memory[memory]
        is_new, debt["left"], debt["raised"] = not debt["left"], True, True
        return is_new

    def _differs(self, path: str, original: str) -> bool:
        return original == NOT_TEXT or self._fingerprint_now(path) != original
