"""Proposed edits to instruction files. They wait outside git until a person has seen the diff."""

import difflib
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ValidationError

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.text import printable
from dd_hooks.state.files import MIB, Unreadable, read_inside, writable_path, write_atomically
from dd_hooks.state.folder import Folder, data_folder
from dd_hooks.state.identity import identify
from dd_hooks.state.project import Project

EDIT_PREFIX = "edit-"


class InstructionEdit(BaseModel):
    id: str
    run: str
    file: str
    old: str  # empty to add at the end
    new: str
    why: str
    cites: list[str]
    created: str
    is_rejected: bool = False

    def applied_to(self, text: str) -> str:
        """With the file's own line ends."""
        end = "\r\n" if "\r\n" in text else "\n"
        old, new = (each.replace("\r\n", "\n").replace("\n", end) for each in (self.old, self.new))
        if not old:
            if new.strip() in text:
                raise Invalid(Problem(f"{self.file} already has that text", field="new"))
            return text + end * (bool(text) and not text.endswith("\n")) + new.rstrip("\r\n") + end
        if (times := text.count(old)) != 1:
            cause = (
                f"{self.file} has that text {times} times"
                if times
                else f"{self.file} does not have that text"
            )
            raise Invalid(
                Problem(cause, "copy it exactly, without line numbers, with enough to be unique", "old")
            )
        return text.replace(old, new)


class InstructionEdits:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._of_all_projects = data_folder(project.home.env) / "instruction-edits"
        self.problems: list[str] = []  # of the last listing

    @cached_property
    def _folder(self) -> Folder:
        """By repository, as personal memories are, so that it outlasts a move of the clone."""
        own, _ = identify(self._project, self._of_all_projects.parent, self._project.home.env)
        return self._of_all_projects / Path(own.path).name

    def all(self) -> list[InstructionEdit]:
        edits, self.problems = [], []
        for name in self._folder.names() if self._of_all_projects.names() else ():
            try:
                if name.endswith(".json"):
                    edits.append(InstructionEdit.model_validate_json(self._folder.read(name) or b""))
            except ValidationError:
                self.problems.append(f"{self._folder.file(name)} is no proposed edit; delete it.")
        return sorted(edits, key=lambda edit: edit.created)

    def waiting(self) -> list[InstructionEdit]:
        return [edit for edit in self.all() if not edit.is_rejected]

    def find(self, edit_id: str) -> InstructionEdit | None:
        is_an_edit = edit_id.startswith(EDIT_PREFIX)
        return next((edit for edit in self.waiting() if edit.id == edit_id), None) if is_an_edit else None

    def save(self, edit: InstructionEdit) -> None:
        self._folder.write(f"{edit.id}.json", edit.model_dump_json(indent=2).encode())

    def remove(self, edit: InstructionEdit) -> None:
        self._folder.remove(f"{edit.id}.json")

    def reject(self, edit: InstructionEdit) -> None:
        """It is kept, so that a later run knows."""
        self.save(edit.model_copy(update={"is_rejected": True}))

    def difference(self, edit: InstructionEdit) -> list[str]:
        """Against the file as it is now, or as it was if it has changed there."""
        try:
            before = self.text_of(edit)
            after = edit.applied_to(before)
        except Invalid:
            before, after = edit.old, edit.new
        lines = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=2)
        return list(map(printable, lines))[2:]

    def obstacle(self, edit: InstructionEdit) -> str:
        """Empty if it can be applied."""
        try:
            text = self.text_of(edit)
        except Invalid as error:
            return str(error)
        try:
            edit.applied_to(text)
        except Invalid:
            return (
                f"{edit.file} has changed there since this was proposed. Make the edit by hand, or reject it."
            )
        return ""

    def apply(self, edit: InstructionEdit) -> None:
        with self._project.lock_store():
            if obstacle := self.obstacle(edit):
                raise Invalid(obstacle)
            path = Path(writable_path(self._project.root, edit.file)).resolve()
            write_atomically(str(path), edit.applied_to(self.text_of(edit)).encode())
            self.remove(edit)

    def text_of(self, edit: InstructionEdit) -> str:
        try:
            return (read_inside(self._project.root, edit.file, MIB) or b"").decode()
        except Unreadable as error:
            raise Invalid(f"{edit.file} {error}") from None
        except UnicodeError:
            raise Invalid(Problem(f"{edit.file} is not UTF-8 text", "save it as UTF-8")) from None
