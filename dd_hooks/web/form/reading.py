"""The form as it was sent, and the memory that it makes."""

import json
from dataclasses import dataclass
from typing import Self

from dd_hooks.capture import new_draft
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.drafting import prepare
from dd_hooks.memory.format.schema import CONTENT, Fields
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.sourcing import personal_source
from dd_hooks.memory.store import Store
from dd_hooks.memory.topics import changes_with_topic
from dd_hooks.state.json_files import parse_object
from dd_hooks.state.sources import OWN, Source
from dd_hooks.web.form.inputs import changes_in, inputs_of, replacing
from dd_hooks.web.form.plain import Inputs
from dd_hooks.web.page import Page
from dd_hooks.web.versions import versions_in

# What a preview shows in place of a field that is not yet right.
_STAND_INS: Fields = {"title": "…", "body": "…", "topic": "area/subject", "kind": "trap"}


def base_of(loaded: MemoryFile) -> str:
    return json.dumps({key: loaded.fields[key] for key in CONTENT if key in loaded.fields})


@dataclass
class MemoryForm:
    memory_id: str
    inputs: Inputs
    base: str  # the memory's content when the person began, as JSON
    seen: str  # that version, and those of the memories shown as superseded by it
    stored: MemoryFile | None = None  # as it is now; None for a new memory
    place: str = ""  # where a new memory is to be kept

    @classmethod
    def sent_by(cls, page: Page) -> Self:
        """A section that was not sent is untouched."""
        sent = {
            name: "\n".join(page.values.getlist(name)).replace("\r\n", "\n")
            for name in page.values
            if name.partition(".")[0] in CONTENT
        }
        base = page.text("base") or "{}"
        inputs = replacing(inputs_of(parse_object(base.encode())), sent)
        return cls(page.text("id"), inputs, base, page.text("seen"), place=page.text("place"))

    @property
    def base_fields(self) -> Fields:
        return parse_object(self.base.encode())

    @property
    def versions(self) -> dict[str, str]:
        return versions_in(self.seen)

    def changes(self) -> Fields:
        changes = changes_in(self.inputs, self.base_fields)
        if changes.problems:
            raise Invalid(*changes.problems)
        return changes.fields

    def draft(self, store: Store, changes: Fields) -> MemoryFile:
        if self.stored:
            implied = changes_with_topic(self.stored.summary(), changes.get("topic"), store.summaries())
            return prepare(store.project, self.stored.fields | changes | implied, self.stored)
        return new_draft(store, {**changes, "id": self.memory_id}, "person", self._source(store))

    def sketch(self, store: Store) -> tuple[MemoryFile | None, list[Problem]]:
        """As much of the memory as is right so far, and what is wrong with the rest."""
        changes = changes_in(self.inputs, self.base_fields)
        while True:
            try:
                return self.draft(store, changes.fields), changes.problems
            except Invalid as error:
                changes.problems += [each for each in error.problems if each not in changes.problems]
                stand_ins = {
                    each.key: _STAND_INS.get(each.key) for each in error.problems if each.key in CONTENT
                }
                if stand_ins.items() <= changes.fields.items():
                    return None, changes.problems
                changes.fields |= stand_ins

    def _source(self, store: Store) -> Source:
        kind, _, folder = self.place.partition(":")
        if kind.startswith("personal"):
            return personal_source(store.project, everywhere=kind == "personal_everywhere")
        return store.package(f"{store.root}/{folder}") if kind == "package" else OWN
