"""Bringing over what Engram stored: a JSON export, or its database, which is only read."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.privacy import redact
from dd_hooks.sdd.catalogue import Filter
from dd_hooks.sdd.document import Document
from dd_hooks.sdd.keys import normalise
from dd_hooks.sdd.library import Library
from dd_hooks.sdd.writing import Writer

_CUT = "... [truncated]"
_ORIGIN = "engram_id"


@dataclass
class Imported:
    source: str
    result: str  # added, present, or skipped
    detail: str


def import_engram(library: Library, path: Path, project: str | None, *, dry_run: bool) -> list[Imported]:
    """One project's observations, and those that name none. The newest on a key wins."""
    rows = [row for row in _observations(path) if not row.get("deleted_at")]
    names = sorted({str(row["project"]) for row in rows if row.get("project")})
    wanted = (project or (names[0] if len(names) == 1 else library.name)).lower()
    if names and wanted not in map(str.lower, names):
        raise Invalid(f"{path} has no project {wanted!r}; choose one with --project: {', '.join(names)}")
    known = {(d.extra.get(_ORIGIN), d.created) for d in library.recent(Filter(), -1)}
    results = []
    for row in sorted(rows, key=lambda row: str(row.get("updated_at")), reverse=True):
        if str(row.get("project") or wanted).lower() == wanted:
            try:
                result, detail = _bring(library, _document(row), known, dry_run)
            except Invalid as error:
                result, detail = "skipped", str(error)
            results.append(
                Imported(f"#{row.get('id')} {row.get('topic_key') or row.get('title')}", result, detail)
            )
    return results


def _bring(
    library: Library, document: Document, known: set[tuple[Any, str]], dry_run: bool
) -> tuple[str, str]:
    if (document.id, document.created) in known:
        return "present", "was imported before"
    if same_key := library.with_key(document.key, document.scope):
        existing = same_key[0].document
        if existing.content != redact("content", document.content):
            raise Invalid(f"#{existing.id} already has this key, with other text")
        return "present", f"is #{existing.id}"
    notes = ["Engram had cut its text short"] if document.content.endswith(_CUT) else []
    new_id = document.id if dry_run else Writer(library).save(document).document.id
    if new_id != document.id:
        notes.append(f"its id was taken, so it is now #{new_id}")
    return "added", "; ".join(notes)


def _document(row: dict[str, Any]) -> Document:
    if type(row.get("id")) is not int or not 0 < row["id"] < 2**53 or not isinstance(row.get("content"), str):
        raise Invalid("it needs a positive whole `id` and a `content`")
    title, kind, project, created = (
        str(row.get(name) or "") for name in ("title", "type", "project", "created_at")
    )
    try:
        moment = datetime.fromisoformat(str(row.get("updated_at")))
        updated = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except ValueError:
        updated = 0
    extra = {_ORIGIN: row["id"], **({"truncated": True} if row["content"].endswith(_CUT) else {})}
    scope = "personal" if str(row.get("scope")).strip().lower() == "personal" else "project"
    key = normalise(str(row.get("topic_key") or ""))
    return Document(
        row["id"], key, title, row["content"], kind, project, scope, created or "unknown", updated, extra
    )


def _observations(path: Path) -> list[dict[str, Any]]:
    with path.open("rb") as file:
        is_database = file.read(15) == b"SQLite format 3"
    try:
        if is_database:
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
                database.row_factory = sqlite3.Row
                return [dict(row) for row in database.execute("SELECT * FROM observations")]
        return [dict(row) for row in json.loads(path.read_bytes())["observations"] or []]
    except (sqlite3.Error, ValueError, KeyError, TypeError, RecursionError) as error:
        raise Invalid(f"{path} is neither an `engram export` nor an engram.db ({error!r})") from None
