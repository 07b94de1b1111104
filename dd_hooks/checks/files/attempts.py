"""Remembering which checks ran out of time on a file, so that later events do not try them again."""

from __future__ import annotations

from dd_hooks.checks.files.change import ChangedFile
from dd_hooks.engine.native import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.files.change import FileChange
    from dd_hooks.state.folder import Folder

_EVERY_CHECK = ""
_LARGE = 20_000  # characters; for less, a note before the work would cost more than the work


class TrackedFile(ChangedFile):
    """One that is judged again and again until its turn has ended."""

    __slots__ = ("attempts",)

    def __init__(self, path: str, changes: list[FileChange], current: str | None, attempts: Folder) -> None:
        super().__init__(path, changes, current)
        self.attempts = attempts


def size_of(file: ChangedFile) -> int:
    """Of all that a check may have to read."""
    texts = (text for change in file.changes for text in (change.before, change.after))
    return len(file.current or "") + sum(len(text or "") for text in texts)


class Attempt:
    """At one file as it now stands. A parser cannot be interrupted, so a large one is noted beforehand."""

    def __init__(self, file: ChangedFile) -> None:
        self._folder = file.attempts if isinstance(file, TrackedFile) else None
        self._name = digest(file.path, file.current or "") if self._folder else ""
        self._stored: dict[str, str] = (self._folder and self._folder.load(self._name)) or {}
        self._reasons: dict[str, str] = dict(self._stored)  # by memory
        if size_of(file) > _LARGE:
            self._store({**self._reasons, _EVERY_CHECK: "an earlier try ran out of time"})

    def earlier_failure(self, memory: str) -> str:
        return self._reasons.get(memory) or self._reasons.get(_EVERY_CHECK, "")

    def fail(self, memory: str, reason: str) -> None:
        self._reasons[memory] = reason

    def end(self) -> None:
        self._store(self._reasons)

    def _store(self, reasons: dict[str, str]) -> None:
        if self._folder is None or reasons == self._stored:
            return
        try:
            self._folder.save(self._name, reasons)
        except OSError:  # it is only tried again
            return
        self._stored = dict(reasons)
