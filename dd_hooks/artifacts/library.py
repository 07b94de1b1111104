"""Finding a project's documents. The files are the truth, and every hit is read from its file."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TypeVar

from dd_hooks.artifacts.catalogue import Catalogue, Filter
from dd_hooks.artifacts.changes import NEEDS
from dd_hooks.artifacts.document import Document, parse
from dd_hooks.artifacts.keys import file_of, is_sdd, normalise
from dd_hooks.artifacts.shelves import Shelf, Shelves
from dd_hooks.engine.errors import Invalid
from dd_hooks.state.files import discard, stamp
from dd_hooks.state.folder import data_folder
from dd_hooks.state.project import Project

Result = TypeVar("Result")
Places = list[tuple[str, str]]
_CATALOGUE = "artifacts-1.sqlite"
# A larger library is not looked over before every query, but after a miss, a change in git, or this long.
_SMALL, _SECONDS_TRUSTED = 1000, 60


@dataclass
class Shelved:
    document: Document
    shelf: Shelf
    file: str


class Library:
    def __init__(
        self, project: Project, name: str, env: Mapping[str, str], *, share_notes: bool = False
    ) -> None:
        self.project, self.name = project, name
        # By name and not by path, so that notes outlive a moved or fresh clone.
        own = (
            data_folder(env)
            / "projects"
            / file_of("-".join(name.lower().replace("/", " ").split())).removesuffix(".md")
        )
        self.history = own / "history"
        self.shelves = Shelves(project.root, own, share_notes=share_notes)

    def get(self, document_id: int) -> Shelved:
        found = self._find(
            lambda catalogue: catalogue.with_id(document_id), lambda each: each.id == document_id
        )
        if len({each.document.key for each in found}) > 1:
            files = " and ".join(each.shelf.path(each.file) for each in found)
            raise Invalid(f"#{document_id} is the id of {files}; remove the `id` line from the copy.")
        if not found:
            raise Invalid(
                f"there is no observation #{document_id}. Find its id with mem_search.", *self.problems()
            )
        return found[0]

    def with_key(self, key: str, scope: str = "") -> list[Shelved]:
        """Straight from the files. Raises Invalid if that very file is broken."""
        file = file_of(key)
        documents = [(shelf.read(file), shelf) for shelf in self.shelves.of_scope(scope)]
        return [Shelved(document, shelf, file) for document, shelf in documents if document]

    def search(self, query: str, only: Filter, limit: int) -> list[Document]:
        """An exact key, a prefix or a glob gives just what it names. Anything else is full text."""
        key = query.strip().lower()
        if " " not in key and key.isprintable() and (key.endswith("/") or ("*" in key and "/" in key)):
            listed = self._list(key + "*" * key.endswith("/"), only, limit)
            if listed or is_sdd(key):
                return listed
        try:
            key = normalise(query)
            file_of(key)
        except Invalid:
            key = ""
        exact = [each.document for each in self.with_key(key) if only.admits(each.document)] if key else []
        if is_sdd(key) and " " not in query.strip():
            # A near miss would be taken for the artifact itself.
            return exact or self._list(key + "/*", only, limit)
        found = self._find(lambda catalogue: catalogue.with_words(query, only, limit), only.admits)
        return (exact + [each.document for each in found if each.document not in exact])[:limit]

    def recent(self, only: Filter, limit: int) -> list[Document]:
        return [each.document for each in self._find(lambda c: c.with_key("*", only, limit), only.admits)]

    def problems(self) -> list[str]:
        return self.using(Catalogue.problems)

    def versions(self, document_id: int) -> list[Document]:
        """Earlier texts that were replaced or deleted on this machine, oldest first."""
        folder = self.history / str(document_id)
        versions = [
            (parse(folder.read(name) or b"", "@/"), name.removesuffix(".md")) for name in folder.names()
        ]
        return [replace(document, updated=int(name) / 1e9) for document, name in versions if name.isdecimal()]

    def _list(self, glob: str, only: Filter, limit: int) -> list[Document]:
        folder = glob.partition("*")[0].rpartition("/")[0]

        def select(catalogue: Catalogue) -> Places:
            if "/" in folder and ".." not in folder:  # one change is cheap to look at afresh
                for shelf in self.shelves.by_name.values():
                    catalogue.scan_folder(shelf, file_of(folder).removesuffix(".md") + "/")
            return catalogue.with_key(glob, only, limit)

        phases = {kind: number for number, kind in enumerate(NEEDS)}
        documents = [each.document for each in self._find(select, only.admits)]
        return sorted(
            documents,
            key=lambda d: (d.key.rpartition("/")[0], phases.get(d.key.rpartition("/")[2], 99), d.key),
        )

    def _find(self, select: Callable[[Catalogue], Places], fits: Callable[[Document], bool]) -> list[Shelved]:
        def find(catalogue: Catalogue) -> list[Shelved]:
            last = catalogue.last_scan()
            if (
                last
                and last[1] > _SMALL
                and last[2] == self._git_mark()
                and 0 <= time.time() - last[0] < _SECONDS_TRUSTED
            ):
                places = select(catalogue)
                if places and len(found := self.read(places, fits)) == len(places):
                    return found
            self.scan(catalogue)
            return self.read(select(catalogue), fits)

        return self.using(find)

    def read(self, places: Places, fits: Callable[[Document], bool]) -> list[Shelved]:
        found = []
        for name, file in places:
            try:
                document = self.shelves.by_name[name].read(file)
            except Invalid:  # the next scan lists it among the problems
                continue
            if document and fits(document):
                found.append(Shelved(document, self.shelves.by_name[name], file))
        return found

    def scan(self, catalogue: Catalogue) -> None:
        catalogue.scan(list(self.shelves.by_name.values()), self._git_mark())

    def _git_mark(self) -> str:
        checkout = self.project.checkout
        return str(stamp(os.path.join(checkout.git_dir, "index"))) if checkout else ""

    def using(self, work: Callable[[Catalogue], Result]) -> Result:
        """A damaged catalogue is made again; one that cannot be written lives in memory."""
        for _ in range(2):
            try:
                self.project.state.claim(_CATALOGUE)  # so that the file is private
                with closing(Catalogue(self.project.state.file(_CATALOGUE))) as catalogue:
                    return work(catalogue)
            except (sqlite3.Error, OSError):
                for suffix in ("", "-journal"):
                    discard(self.project.state.file(_CATALOGUE + suffix))
        with closing(Catalogue(":memory:")) as catalogue:
            return work(catalogue)
