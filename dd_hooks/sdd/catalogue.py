"""A disposable SQLite catalogue of the documents, for ids, listings and full-text search."""

import sqlite3
import time
from dataclasses import dataclass

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.words import split_words
from dd_hooks.sdd.document import Document, document_files
from dd_hooks.sdd.locations import FOREIGN, Location
from dd_hooks.state.files import Stamp, stamp

PREVIEW_LENGTH = 300
# Text is split by the engine's own rules, so the tokenizer has only to keep words whole.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    number INTEGER PRIMARY KEY, location, file, stamp, problem, id, key, type, project, scope, updated,
    UNIQUE (location, file));
CREATE INDEX IF NOT EXISTS by_id ON files (id);
CREATE INDEX IF NOT EXISTS by_key ON files (key);
CREATE INDEX IF NOT EXISTS broken ON files (problem) WHERE problem IS NOT NULL;
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    heading, content, tokenize = "porter ascii tokenchars '+#'");
CREATE TABLE IF NOT EXISTS scans (one INTEGER PRIMARY KEY, at, count, mark);
"""
_MOST_TERMS = 40


@dataclass(frozen=True)
class Filter:
    project: str = ""
    type: str = ""
    scope: str = ""

    def admits(self, document: Document) -> bool:
        spans_projects = self.scope == "personal" or not document.project
        pairs = (
            ("" if spans_projects else self.project, document.project),
            (self.type, document.type),
            (self.scope, document.scope),
        )
        return all(wanted.lower() in ("", actual.lower()) for wanted, actual in pairs)


_OWN = f"location NOT LIKE '{FOREIGN}%'"
_ADMITTED = f"""problem IS NULL
    AND (:scope = 'personal' OR {_OWN} AND (:project = '' OR project IN ('', :project)))
    AND :type IN ('', type) AND :scope IN ('', scope)"""


class Catalogue:
    """Methods raise sqlite3.Error when the database is damaged or cannot be written."""

    def __init__(self, path: str) -> None:
        self._database = sqlite3.connect(path, timeout=30)
        try:
            self._database.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def last_scan(self) -> tuple[float, int, str] | None:
        """When, how many files, and the mark given to `scan`."""
        row: tuple[float, int, str] | None = self._database.execute(
            "SELECT at, count, mark FROM scans"
        ).fetchone()
        return row

    def scan(self, locations: list[Location], mark: str) -> None:
        started = time.time()
        count = sum(self.scan_folder(location, "") for location in locations)
        with self._database:
            self._database.execute("REPLACE INTO scans VALUES (1, ?, ?, ?)", (started, count, mark))

    def scan_folder(self, location: Location, below: str) -> int:
        query = "SELECT file, stamp FROM files WHERE location = ? AND file BETWEEN ? AND ?"
        known = dict(self._database.execute(query, (location.name, below, below + "\U0010ffff")))
        files = document_files(location.path(""), below)
        present = {file: stamp(entry) for file, entry in files if file.isprintable()}
        with self._database:
            for file in known.keys() - present.keys():
                self._forget(location, file)
            for file, now in present.items():
                if now is None or known.get(file) != str(now):
                    self._note(location, file, now)
        return len(present)

    def note(self, location: Location, file: str) -> None:
        with self._database:
            self._note(location, file, None)

    def _note(self, location: Location, file: str, stamp: Stamp | None) -> None:
        self._forget(location, file)
        insert = "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        try:
            document = location.read(file)
        except Invalid as error:
            self._database.execute(insert, (location.name, file, str(stamp), str(error), *[None] * 6))
            return
        if document:
            place = (location.name, file, str(stamp))
            labels = (document.key, document.type.lower(), document.project.lower(), document.scope)
            row = self._database.execute(insert, (*place, None, document.id, *labels, document.updated))
            texts = (
                " ".join(split_words(text)) for text in (f"{document.title} {document.key}", document.content)
            )
            self._database.execute(
                "INSERT INTO words (rowid, heading, content) VALUES (?, ?, ?)", (row.lastrowid, *texts)
            )

    def _forget(self, location: Location, file: str) -> None:
        found = self._database.execute(
            "SELECT number FROM files WHERE location = ? AND file = ?", (location.name, file)
        )
        for row in found.fetchall():
            self._database.execute("DELETE FROM words WHERE rowid = ?", row)
            self._database.execute("DELETE FROM files WHERE number = ?", row)

    def problems(self) -> list[str]:
        query = f"SELECT problem FROM files WHERE problem IS NOT NULL AND {_OWN} LIMIT 5"
        return [problem for (problem,) in self._database.execute(query)]

    # Each of these gives (location name, file).

    def with_id(self, document_id: int) -> list[tuple[str, str]]:
        return self._database.execute(
            "SELECT location, file FROM files WHERE id = ?", (document_id,)
        ).fetchall()

    def with_key(self, glob: str, only: Filter, limit: int) -> list[tuple[str, str]]:
        """Newest first. In the glob, `*` also crosses slashes."""
        query = f"SELECT location, file FROM files WHERE key GLOB :glob AND {_ADMITTED}"
        query += " ORDER BY updated DESC LIMIT :limit"
        return self._select(query, only, glob=glob.replace("[", "[[]"), limit=limit)

    def with_words(self, text: str, only: Filter, limit: int, *, any_word: bool) -> list[tuple[str, str]]:
        """Best first. Only words reach the query, so punctuation is never syntax."""
        phrases = [" ".join(words) for term in text.split()[:_MOST_TERMS] if (words := split_words(term))]
        query = f"""SELECT location, file FROM words CROSS JOIN files ON number = words.rowid
            WHERE words MATCH :words AND rank MATCH 'bm25(5, 1)' AND {_ADMITTED} ORDER BY rank LIMIT :limit"""
        wanted = (" OR " if any_word else " ").join(f'"{phrase}"' for phrase in phrases)
        return self._select(query, only, words=wanted, limit=limit) if wanted else []

    def _select(self, query: str, only: Filter, **values: object) -> list[tuple[str, str]]:
        lowered = {name: value.lower() for name, value in vars(only).items()}
        return self._database.execute(query, lowered | values).fetchall()
