"""Bringing a note from a folder by name into a repository's own, without losing a text on either side."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from dd_hooks.engine.errors import Invalid
from dd_hooks.sdd.document import Document, parse
from dd_hooks.state.files import write_atomically

_HISTORY, _SCOPES = "history", {"notes": "project", "personal": "personal"}


class Arrivals:
    def __init__(self, source: Path, own: Path, *, is_first: bool) -> None:
        """The first time, a note on one of our keys may be a namesake's, and so replaces nothing."""
        self._source, self._own, self._is_first = source, own, is_first

    def taken_earlier(self, files: Iterable[str]) -> list[str]:
        """For a copy that was made without a record: the files that are older than it."""
        if self._is_first:
            return []
        copies = [file for file in files if _are_equal(self._source / file, self._own / file)]
        times = [(self._own / file).stat().st_ctime_ns for file in copies]
        copied_at = min([*times, _time(self._own / "identity.json")]) if times else 0
        return [file for file in files if _time(self._source / file) < copied_at]

    def take(self, file: str) -> None:
        """Of two texts of one note the later stands, and the other goes into its history."""
        theirs, target = self._source / file, self._own / file
        note = _note(self._source, file)
        if note is None:  # an earlier version, or a broken file, which the library will name
            if not target.exists():
                _copy(theirs, target)
            return
        ours = target if target.exists() else self._places.get((note.id, note.created))
        if ours is None or not ours.exists():
            if not self._was_deleted_since(note.id, _time(theirs)):
                _copy(theirs, target)
        elif ours == target and _are_equal(ours, theirs):
            return
        elif self._is_first or _time(ours) >= _time(theirs):
            self._keep_version(theirs, self._id_of(ours) or note.id)
        else:
            self._keep_version(ours, note.id)
            _copy(theirs, target)
            if ours != target:
                ours.unlink()

    def follow_deletion(self, file: str) -> None:
        """Only if its history there has our very text: a person may just be clearing the folder away."""
        ours = self._own / file
        if ours.exists() and (note := _note(self._own, file)):
            versions = (self._source / _HISTORY / str(note.id)).glob("*.md")
            if any(_are_equal(ours, version) for version in versions):
                self._keep_version(ours, note.id)
                ours.unlink()

    @cached_property
    def _places(self) -> dict[tuple[int, str], Path]:
        """A note keeps its id and its time of creation when it gets another key."""
        if self._is_first:
            return {}
        paths = [path for folder in _SCOPES for path in (self._own / folder).rglob("*.md")]
        notes = {path: _note(self._own, path.relative_to(self._own).as_posix()) for path in paths}
        return {(note.id, note.created): path for path, note in notes.items() if note}

    def _id_of(self, ours: Path) -> int:
        note = _note(self._own, ours.relative_to(self._own).as_posix())
        return note.id if note else 0

    def _was_deleted_since(self, note_id: int, time: int) -> bool:
        folder = f"{_HISTORY}/{note_id}"
        versions = (self._own / folder).glob("*.md")
        ours = [each.stem for each in versions if not (self._source / folder / each.name).exists()]
        return any(moment.isdecimal() and int(moment) > time for moment in ours)

    def _keep_version(self, path: Path, note_id: int) -> None:
        folder = f"{_HISTORY}/{note_id}"
        kept = [each for top in (self._own, self._source) for each in (top / folder).glob("*.md")]
        if not any(_are_equal(path, each) for each in kept):
            _copy(path, self._own / folder / f"{_time(path)}.md")


def _note(top: Path, file: str) -> Document | None:
    folder, _, inner = file.partition("/")
    try:
        return parse((top / file).read_bytes(), inner, _SCOPES[folder]) if folder in _SCOPES else None
    except Invalid:
        return None


def _time(path: Path) -> int:
    return path.stat().st_mtime_ns


def _are_equal(one: Path, other: Path) -> bool:
    return other.is_file() and one.read_bytes() == other.read_bytes()


def _copy(path: Path, target: Path) -> None:
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_atomically(str(target), path.read_bytes(), mode=0o600)
    shutil.copystat(path, target)
