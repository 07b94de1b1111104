"""Finding a project's documents. The files are the truth, and every hit is read from its file."""

import os
import sqlite3
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TypeVar

from dd_hooks.engine.errors import Invalid
from dd_hooks.sdd.catalogue import Catalogue, Filter
from dd_hooks.sdd.convention import NEEDS
from dd_hooks.sdd.document import Document, parse
from dd_hooks.sdd.keys import file_of, is_structured, normalise
from dd_hooks.sdd.locations import Location, Locations
from dd_hooks.sdd.migration import BY_NAME, migrate_notes, unclaimed_folders
from dd_hooks.state.files import discard, stamp
from dd_hooks.state.folder import data_folder
from dd_hooks.state.identity import REPOSITORIES, identify
from dd_hooks.state.project import Project

Result = TypeVar("Result")
Places = list[tuple[str, str]]
_CATALOGUE = "sdd-2.sqlite"
# A larger library is not looked over before every query, but after a miss, a change in git, or this long.
_SMALL, _SECONDS_TRUSTED = 1000, 60


@dataclass
class Stored:
    document: Document
    location: Location
    file: str


class Library:
    def __init__(
        self, project: Project, name: str, env: Mapping[str, str], *, share_notes: bool = False
    ) -> None:
        """`name` is empty when it is not known, as with a config that cannot be read."""
        self.project, self.name = project, name or os.path.basename(project.root)
        data = data_folder(env)
        own, identity = identify(project, data, env)
        self._not_adopted: list[str] = []
        try:
            if name:
                migrate_notes(data, project, name, own, identity)
        except OSError as error:  # reading goes on, and the next look tries again
            self._not_adopted = [f"Notes in {data.file(BY_NAME)} could not be copied ({error.strerror})."]
        others = [data / REPOSITORIES / other for other in (data / REPOSITORIES).names()]
        others += unclaimed_folders(data)
        others = [other for other in others if other.path != own.path]
        self.history = own / "history"
        self.originals = [data / BY_NAME / adopted for adopted in identity.adopted]
        self.locations = Locations(project.root, own, others, share_notes=share_notes)

    def _with_id(self, document_id: int) -> list[Stored]:
        return self._find(
            lambda catalogue: catalogue.with_id(document_id), lambda each: each.id == document_id
        )

    def has(self, document_id: int) -> bool:
        """Another project's personal note does not count."""
        return any(not each.location.is_foreign for each in self._with_id(document_id))

    def get(self, document_id: int) -> Stored:
        found = self._with_id(document_id)
        found = [each for each in found if not each.location.is_foreign] or found[:1]
        if len({each.document.key for each in found}) > 1:
            files = " and ".join(each.location.path(each.file) for each in found)
            raise Invalid(f"#{document_id} is the id of {files}; remove the `id` line from the copy.")
        if not found:
            raise Invalid(
                f"there is no observation #{document_id}. Find its id with mem_search.", *self.problems()
            )
        return found[0]

    def with_key(self, key: str, scope: str = "") -> list[Stored]:
        """Straight from the files. Raises Invalid if that very file is broken."""
        if not key:
            return []
        places = [(location, location.locate(key)) for location in self.locations.of_scope(scope)]
        return [
            Stored(document, location, file) for location, file in places if (document := location.read(file))
        ]

    def search(self, query: str, only: Filter, limit: int, *, any_word: bool = False) -> list[Document]:
        """An exact key, a prefix or a glob gives just what it names. Anything else is full text."""
        key = query.strip().lower()
        if " " not in key and key.isprintable() and (key.endswith("/") or ("*" in key and "/" in key)):
            listed = self._list(key + ("*" if key.endswith("/") else ""), only, limit)
            if listed or is_structured(key):
                return listed
        try:
            key = normalise(query)
            file_of(key)
        except Invalid:
            key = ""
        exact = [each.document for each in self.with_key(key) if only.admits(each.document)]
        if key and not exact and only.scope == "personal":
            exact = [each for each in self._list(key, only, limit) if each.key == key]
        if is_structured(key) and " " not in query.strip():
            return exact or self._list(key + "/*", only, limit)
        found = self._find(
            lambda catalogue: catalogue.with_words(query, only, limit, any_word=any_word), only.admits
        )
        return (exact + [each.document for each in found if each.document not in exact])[:limit]

    def recent(self, only: Filter, limit: int) -> list[Document]:
        return [each.document for each in self._find(lambda c: c.with_key("*", only, limit), only.admits)]

    def problems(self) -> list[str]:
        return self._not_adopted + self.using(Catalogue.problems)

    def versions(self, document_id: int) -> list[Document]:
        """Earlier texts that were replaced or deleted on this machine, oldest first."""
        folder = self.history / str(document_id)
        versions = [
            (parse(folder.read(name) or b"", ""), name.removesuffix(".md")) for name in folder.names()
        ]
        return [replace(document, updated=int(name) / 1e9) for document, name in versions if name.isdecimal()]

    def _list(self, glob: str, only: Filter, limit: int) -> list[Document]:
        folder = glob.partition("*")[0].rpartition("/")[0]

        def select(catalogue: Catalogue) -> Places:
            if "/" in folder and ".." not in folder:  # one change is cheap to look at afresh
                for location in self.locations.own:
                    catalogue.scan_folder(location, file_of(folder).removesuffix(".md") + "/")
            return catalogue.with_key(glob, only, limit)

        phases = {kind: number for number, kind in enumerate(NEEDS)}
        documents = [each.document for each in self._find(select, only.admits)]
        return sorted(
            documents,
            key=lambda d: (d.key.rpartition("/")[0], phases.get(d.key.rpartition("/")[2], 99), d.key),
        )

    def _find(self, select: Callable[[Catalogue], Places], fits: Callable[[Document], bool]) -> list[Stored]:
        def find(catalogue: Catalogue) -> list[Stored]:
            if self._is_trusted(catalogue.last_scan()):
                places = select(catalogue)
                if places and len(found := self.read(places, fits)) == len(places):
                    return self._without_clashes(found)
            self.scan(catalogue)
            return self._without_clashes(self.read(select(catalogue), fits))

        return self.using(find)

    def _is_trusted(self, last_scan: tuple[float, int, str] | None) -> bool:
        if last_scan is None:
            return False
        when, count, mark = last_scan
        return count > _SMALL and mark == self._git_mark() and 0 <= time.time() - when < _SECONDS_TRUSTED

    def _without_clashes(self, found: list[Stored]) -> list[Stored]:
        """Of personal notes on one key, this project's wins, and otherwise the first."""
        kept: list[Stored] = []
        for each in found:
            is_hidden = each.location.is_foreign and (
                any(other.document.id == each.document.id for other in kept)
                or self.with_key(each.document.key, "personal")
            )
            if not is_hidden:
                kept.append(each)
        return kept

    def read(self, places: Places, fits: Callable[[Document], bool]) -> list[Stored]:
        found = []
        for name, file in places:
            try:
                document = self.locations.by_name[name].read(file) if name in self.locations.by_name else None
            except Invalid:  # the next scan lists it among the problems
                continue
            if document and fits(document):
                found.append(Stored(document, self.locations.by_name[name], file))
        return found

    def scan(self, catalogue: Catalogue) -> None:
        catalogue.scan(list(self.locations.by_name.values()), self._git_mark())

    def discard_catalogues(self) -> None:
        """A database keeps deleted words, and any project's may have had a personal note."""
        for tree in self.project.home.trees():
            tree.remove(_CATALOGUE)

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
