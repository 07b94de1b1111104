"""The private database in which transcripts are kept once read. It is safe to delete or damage."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass, fields
from functools import cache
from pathlib import Path

from dd_hooks.engine.native import checksum
from dd_hooks.history.rows import Row
from dd_hooks.state.files import MIB
from dd_hooks.state.folder import Folder

FILE_NAME = "history.db"
MOST_BYTES = 1024 * MIB
_BYTES_A_ROW = 250  # besides its texts


@dataclass
class Kept:
    """What is known of one transcript."""

    location: str
    stamp: str  # it is read again when this changes
    file: str  # it is forgotten when this has gone
    host: str = ""
    conversation: str = ""
    agent: str = ""
    root: str = ""  # where the project was when it was made
    opening: str = ""  # the ref of its first row, which is the same in every copy
    first: str = ""
    last: str = ""
    rows: int = 0
    size: int = 0
    skipped_lines: int = 0
    read_at: float = 0
    id: int = 0


_KEPT = [field.name for field in fields(Kept)]
_SCHEMA = f"""
    CREATE TABLE transcripts ({", ".join(_KEPT[:-1])}, id INTEGER PRIMARY KEY AUTOINCREMENT);
    CREATE TABLE entries (transcript, {", ".join(Row._fields)});
    CREATE INDEX by_transcript ON entries (transcript);
    CREATE INDEX by_ref ON entries (ref, transcript);
    CREATE TABLE notes (name PRIMARY KEY, stamp, value);
"""


class Cache:
    """Whoever writes holds the lock beside it. Each transcript is written whole or not at all."""

    def __init__(self, folder: Folder | None) -> None:
        """Without a folder, it lasts only until it is closed."""
        if folder:
            if not os.path.isfile(folder.file(FILE_NAME)):  # closing it would release this process's locks
                os.close(folder.open(FILE_NAME, os.O_RDWR))  # so that it is private from the start
            os.utime(folder.file(FILE_NAME))
        self._db = sqlite3.connect(
            folder.file(FILE_NAME) if folder else "",
            timeout=10,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            self._prepare()
        except sqlite3.Error:
            self.close()
            raise

    def _prepare(self) -> None:
        for setting in (
            "auto_vacuum = FULL",
            "journal_mode = WAL",
            "synchronous = NORMAL",
            "secure_delete = ON",
        ):
            self._db.execute(f"PRAGMA {setting}")
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version != _version():
            drops = "".join(f"DROP TABLE IF EXISTS {name};" for name in ("transcripts", "entries", "notes"))
            self._db.executescript(f"BEGIN; {drops} {_SCHEMA} PRAGMA user_version = {_version()}; COMMIT;")

    def close(self) -> None:
        self._db.close()

    def transcripts(self) -> dict[str, Kept]:
        return {row[0]: Kept(*row) for row in self._db.execute("SELECT * FROM transcripts")}

    @contextmanager
    def adding(self, kept: Kept) -> Iterator[None]:
        """What `kept` says at the end is what is saved."""
        with self._transaction():
            kept.id = self._db.execute("INSERT INTO transcripts DEFAULT VALUES").lastrowid or 0
            yield
            kept.read_at = time.time()
            values = [
                each.encode(errors="replace").decode() if isinstance(each, str) else each
                for each in astuple(kept)
            ]
            self._db.execute(f"REPLACE INTO transcripts VALUES ({_places(values)})", values)

    def add_rows(self, kept: Kept, rows: Iterable[Row]) -> None:
        statement = f"INSERT INTO entries VALUES (?, {_places(Row._fields)})"
        for row in rows:
            self._db.execute(statement, (kept.id, *row))
            kept.opening, kept.first, kept.last = kept.opening or row.ref, kept.first or row.at, row.ended
            kept.rows += 1
            kept.size += _BYTES_A_ROW + sum(
                map(len, (row.text, row.output, row.words, row.details, row.original or ""))
            )

    def forget(self, kept: Kept) -> None:
        with self._transaction():
            self._db.execute("DELETE FROM entries WHERE transcript = ?", (kept.id,))
            self._db.execute("DELETE FROM transcripts WHERE id = ?", (kept.id,))

    def note(self, name: str, stamp: str) -> str | None:
        row = self._db.execute(
            "SELECT value FROM notes WHERE name = ? AND stamp = ?", (name, stamp)
        ).fetchone()
        return str(row[0]) if row else None

    def save_note(self, name: str, stamp: str, value: str) -> None:
        self._db.execute("REPLACE INTO notes VALUES (?, ?, ?)", (name, stamp, value))

    def hold(self) -> None:
        """From here on it reads what is there now, whatever others write."""
        self._db.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError):
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # so that what was forgotten is gone
        self._db.execute("PRAGMA busy_timeout = 10000")
        self._db.execute("BEGIN")
        self._db.execute("SELECT count(*) FROM transcripts").fetchone()

    def rows(self, transcript: int, *, with_originals: bool) -> list[Row]:
        columns = ", ".join(Row._fields if with_originals else Row._fields[:-1])
        query = f"SELECT {columns} FROM entries WHERE transcript = ? ORDER BY rowid"
        return [Row(*row) for row in self._db.execute(query, (transcript,))]

    def holders(self, ref: str) -> list[int]:
        return [each for (each,) in self._db.execute("SELECT transcript FROM entries WHERE ref = ?", (ref,))]

    def shared_refs(self) -> dict[str, list[int]]:
        """Those that several transcripts hold."""
        query = "SELECT ref, group_concat(transcript) FROM entries GROUP BY ref HAVING count(*) > 1"
        return {ref: list(map(int, holders.split(","))) for ref, holders in self._db.execute(query)}

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield


def discard(folder: Folder) -> None:
    for ending in ("", "-wal", "-shm"):
        folder.remove(FILE_NAME + ending)


def _places(values: Iterable[object]) -> str:
    return ", ".join("?" for _ in values)


@cache
def _version() -> int:
    """What other code has read is read again."""
    package = Path(__file__).parent.parent
    code = [
        path
        for folder in ("history", "hosts", "shell", "engine")
        for path in (package / folder).rglob("*.py")
    ]
    return (
        int.from_bytes(checksum(b"".join(path.read_bytes() for path in sorted(code)))[:8]) % (2**31 - 1) + 1
    )
