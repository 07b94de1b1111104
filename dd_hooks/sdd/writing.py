"""Saving, updating and deleting documents, without losing an earlier text."""

import os
import time
from dataclasses import replace
from datetime import UTC, datetime

from dd_hooks.engine.credentials import refuse_credentials
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.privacy import redact
from dd_hooks.sdd.catalogue import Catalogue
from dd_hooks.sdd.document import LARGEST_CONTENT, Document
from dd_hooks.sdd.keys import id_for, is_sdd, normalise
from dd_hooks.sdd.library import Library, Stored
from dd_hooks.sdd.migration import erase_original
from dd_hooks.state.files import write_atomically

_LONGEST_LABEL = 500


class Writer:
    def __init__(self, library: Library) -> None:
        self._library = library

    def save(self, given: Document) -> Stored:
        """On a known scope and key, the id stays and so do fields left empty. A given id is kept if free."""
        key = normalise(redact("topic_key", given.key))
        with self._library.project.lock_store():
            if same_key := self._library.with_key(key, given.scope):
                return self._put(_rewritten(same_key[0].document, given), same_key[0])
            document = replace(
                given,
                id=self._free_id(given.id, given.scope, key or os.urandom(16).hex()),
                key=key,
                title=given.title or key or _first_line(given.content),
                type=given.type or ("architecture" if is_sdd(key) else "manual"),
                created=given.created or datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S"),
            )
            return self._put(document, None)

    def update(
        self, document_id: int, changes: dict[str, str], swap: tuple[str, str] | None = None
    ) -> Stored:
        """`swap` is a text to find in the content, and what replaces it everywhere."""
        with self._library.project.lock_store():
            existing = self._own(document_id)
            document = replace(existing.document, updated=0)
            if swap:
                document.content = _swapped(document, *swap)
            for name, value in changes.items():
                setattr(document, name, normalise(redact("topic_key", value)) if name == "key" else value)
            for other in self._library.with_key(document.key, document.scope):
                if other.document.id != document_id:
                    raise Invalid(
                        f"topic_key: {document.key} belongs to #{other.document.id}; update that one."
                    )
            return self._put(document, existing)

    def delete(self, document_id: int) -> Document:
        with self._library.project.lock_store():
            existing = self._own(document_id)
            self._keep_version(existing.document)
            self._remove(existing)
        return existing.document

    def erase(self, document_id: int) -> Document:
        """With every earlier text, also if it has been deleted already."""
        with self._library.project.lock_store():
            versions = self._library.versions(document_id)
            if versions and not self._library.has(document_id):
                document = versions[-1]
                if broken := self._library.using(Catalogue.problems):
                    raise Invalid(f"#{document_id} may be in a file that cannot be read.", *broken)
            else:
                existing = self._own(document_id)
                document = existing.document
                self._remove(existing)
            for original in self._library.originals:
                erase_original(original, document_id)
            self._library.history.remove(str(document_id))
            self._library.discard_catalogues()
        return document

    def _own(self, document_id: int) -> Stored:
        existing = self._library.get(document_id)
        if existing.location.is_foreign:
            raise Invalid(
                f"#{document_id} is another project's personal note. Change it there, or save one here."
            )
        return existing

    def _put(self, document: Document, existing: Stored | None) -> Stored:
        location = self._library.locations.home_of(document.scope, document.key)
        keeps_its_key = existing and document.key == existing.document.key and document.scope == "project"
        if existing and keeps_its_key and existing.location.name == "repository":
            location = existing.location  # a note that the team shared stays shared
        for name in ("title", "type", "project", "key", "content"):
            setattr(
                document, name, _fit_to_store(name, getattr(document, name), for_git=location.private is None)
            )
        if existing and existing.document.content != document.content:
            self._keep_version(existing.document)
        saved = Stored(document, location, location.write(document))
        self._library.using(lambda catalogue: catalogue.note(location, saved.file))
        if existing and (existing.location, existing.file) != (location, saved.file):
            self._remove(existing)
        return saved

    def _remove(self, stored: Stored) -> None:
        stored.location.remove(stored.file)
        self._library.using(lambda catalogue: catalogue.note(stored.location, stored.file))

    def _keep_version(self, document: Document) -> None:
        folder = self._library.history / str(document.id)
        folder.make()
        write_atomically(folder.file(f"{time.time_ns()}.md"), document.serialise(), mode=0o600)

    def _free_id(self, wanted: int, scope: str, key: str) -> int:
        def first_free(catalogue: Catalogue) -> int:
            candidate, salt = wanted or id_for(scope, key), ""
            if catalogue.last_scan() is None or catalogue.with_id(candidate):  # its file may have moved
                self._library.scan(catalogue)
            while not all(
                each.location.is_foreign for each in self._library.read(catalogue.with_id(candidate), bool)
            ):
                candidate = id_for(scope, key + (salt := salt + "+"))
            return candidate

        return self._library.using(first_free)


def _rewritten(old: Document, given: Document) -> Document:
    labels = {name: getattr(given, name) or getattr(old, name) for name in ("title", "type", "project")}
    return replace(old, content=given.content, updated=given.updated, **labels)


def _first_line(content: str) -> str:
    return redact("content", content).strip("# \n").partition("\n")[0][:80]


def _swapped(document: Document, old: str, new: str) -> str:
    count = document.content.count(old)
    if count == 0:
        raise Invalid(f"find: #{document.id} does not have that text; read it again. Nothing was changed.")
    if count * len(new) > LARGEST_CONTENT:
        raise Invalid("replace: would make the content larger than 5 MiB. Nothing was changed.")
    return document.content.replace(old, new)


def _fit_to_store(name: str, text: str, *, for_git: bool) -> str:
    try:
        size = len(text.encode())
    except UnicodeError:
        raise Invalid(f"{name}: holds half of a Unicode character; send it again whole.") from None
    if name == "content" and size > LARGEST_CONTENT:
        raise Invalid("content: is larger than 5 MiB, and is never cut; split it. Nothing was saved.")
    if name != "content" and len(text) > _LONGEST_LABEL:
        raise Invalid(f"{name}: has {len(text):,} characters; shorten it to {_LONGEST_LABEL}.")
    text = redact(name, text)
    if for_git:
        refuse_credentials(name, text)
    return text
