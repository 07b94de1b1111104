"""The folders in which documents are kept, and which one a document belongs in."""

import os
from dataclasses import dataclass

from dd_hooks.sdd.convention import ARTIFACTS
from dd_hooks.sdd.document import Document, read
from dd_hooks.sdd.keys import FIRST_ID, file_of, id_for, is_sdd, locate
from dd_hooks.state.files import once_closed, writable_path, write_atomically
from dd_hooks.state.folder import Folder

# Without it, git may turn the line ends of an artifact on checkout.
_ATTRIBUTES = b"* -text\n"
FOREIGN = "foreign:"


@dataclass(frozen=True)
class Location:
    name: str
    root: str  # nothing outside it is read or written
    folder: str
    scope: str = "project"
    private: Folder | None = None  # the same as `root`, when that is the user's and not the repository

    def path(self, file: str) -> str:
        return os.path.join(self.root, self.folder, file)

    def read(self, file: str) -> Document | None:
        document = read(self.root, self.folder, file, self.scope)
        if document and self.is_foreign and document.id < FIRST_ID:  # Engram's ids start at 1 everywhere
            document.id = id_for(self.name, str(document.id))
        return document

    @property
    def is_foreign(self) -> bool:
        """It has another project's personal notes, which are only read."""
        return self.name.startswith(FOREIGN)

    def locate(self, key: str) -> str:
        return locate(self.path(""), key)

    def file_for(self, document: Document) -> str:
        return self.locate(document.key) if document.key else file_of("", document.id)

    def write(self, document: Document) -> str:
        if self.private:
            self.private.make()
        elif not os.path.exists(self.path(".gitattributes")):
            write_atomically(writable_path(self.root, f"{self.folder}/.gitattributes"), _ATTRIBUTES)
        file = self.file_for(document)
        path = writable_path(self.root, f"{self.folder}/{file}")
        write_atomically(path, document.serialise(), mode=0o600 if self.private else 0o666)
        if document.updated:
            os.utime(path, (document.updated, document.updated))
        return file

    def remove(self, file: str) -> None:
        path = writable_path(self.root, f"{self.folder}/{file}")
        once_closed(lambda: os.unlink(path))
        if not os.listdir(os.path.dirname(path)):
            os.rmdir(os.path.dirname(path))


class Locations:
    def __init__(self, root: str, own: Folder, others: list[Folder], *, share_notes: bool) -> None:
        real = os.path.realpath(own.path)
        self._shared = Location("repository", root, ARTIFACTS)
        self._notes = Location("notes", real, "notes", private=own)
        self._personal = Location("personal", real, "personal", "personal", own)
        self._share_notes = share_notes
        self.own = [self._shared, self._notes, self._personal]
        self.foreign = [
            Location(FOREIGN + other.path, os.path.realpath(other.path), "personal", "personal", other)
            for other in others
            if "personal" in other.names()
        ]
        self.by_name = {location.name: location for location in self.own + self.foreign}

    def home_of(self, scope: str, key: str) -> Location:
        if scope == "personal":
            return self._personal
        return self._shared if is_sdd(key) or self._share_notes else self._notes

    def of_scope(self, scope: str) -> list[Location]:
        return [location for location in self.own if scope in ("", location.scope)]
