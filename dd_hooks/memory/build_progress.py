"""What a build has compiled so far, so that one that is cut off before it writes the index loses little."""

import os
from contextlib import suppress

from dd_hooks.state.index import PROGRESS_FOLDER
from dd_hooks.state.project import Project
from dd_hooks.state.shapes import Entry
from dd_hooks.state.sources import Source

FILES_IN_A_BATCH = 50


class BuildProgress:
    """Each batch is a file of its own, and each entry has its stamp, so builds need no lock to share them."""

    def __init__(self, project: Project, *, may_write: bool) -> None:
        self._folder = project.state / PROGRESS_FOLDER
        self._may_write = may_write
        self._batch: list[tuple[str, str, tuple[object, ...]]] = []

    def saved(self, sources_by_folder: dict[str, Source]) -> dict[str, Entry]:
        """A folder that has become another kind of source compiles differently, and is left out."""
        entries = {}
        for name in self._folder.names():
            for path, kind, fields in self._folder.load(name) or ():
                source = sources_by_folder.get(path.rpartition("/")[0])
                if source and source.kind == kind:
                    entries[path] = Entry._make(fields)
        return entries

    def add(self, path: str, source: Source, entry: Entry) -> None:
        self._batch.append((path, source.kind, tuple(entry)))
        if len(self._batch) >= FILES_IN_A_BATCH:
            self.save()

    def save(self) -> None:
        if self._may_write and self._batch:
            with suppress(OSError):  # the agent's record fails in the same way, and the person hears of that
                self._folder.save(os.urandom(8).hex(), self._batch)
        self._batch = []
