"""A call that is about to run, and what can be known of its effects beforehand."""

from __future__ import annotations

import os

from dd_hooks.checks.change import ChangedFile, FileChange, kinds_of_change
from dd_hooks.engine.call import FileEdit
from dd_hooks.engine.keys import COMMAND_CHECKS, TOUCH_CHECKS
from dd_hooks.state.files import LARGEST_CHECKED_FILE, Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.tree import WorkingTree
    from dd_hooks.engine.call import Call
    from dd_hooks.engine.compiled import Check, Phrase
    from dd_hooks.engine.file_filter import FileFilter
    from dd_hooks.shell.model import Command, Effect, Line
    from dd_hooks.shell.spellings import CommandTexts
    from dd_hooks.state.index import Index
    from dd_hooks.state.project import Project

_PUBLISHING: list[Phrase] = [
    {"text": text, "words": text.split(), "flags": []} for text in ("git commit", "git push", "gh pr create")
]


class PlannedCall:
    def __init__(self, project: Project, cwd: str, call: Call, line: Line | None, tree: WorkingTree) -> None:
        self.project, self.cwd, self.call, self.line, self.tree = project, cwd, call, line, tree
        self._relative: dict[str, str | None] = {}
        self._touches: list[tuple[str, str]] | None = None
        self._checks: list[Check] | None = None
        self._texts: CommandTexts | None = None

    def relative(self, path: str) -> str | None:
        if path not in self._relative:
            self._relative[path] = self.project.relative(path, self.cwd)
        return self._relative[path]

    def may_write(self) -> bool:
        return self.line.may_write() if self.line else bool(self.call.edits)

    @property
    def leaves_a_job(self) -> bool:
        return bool(self.line and self.line.background)

    def commands(self) -> list[Command]:
        """A call to an MCP tool counts as a command of its name."""
        if self.line or not self.call.mcp_name:
            return self.line.commands if self.line else []
        from dd_hooks.shell.model import Command, Scope, Word

        word = Word(self.call.mcp_name)
        command = Command([word.token], [word], Scope(self.cwd, {}))
        command.programs = [0]
        return [command]

    def publishes(self) -> bool:
        if self.line is None or not self.line.may_publish():
            return False
        from dd_hooks.shell.runs import really_runs

        return any(really_runs(command, phrase) for command in self.line.commands for phrase in _PUBLISHING)

    def checks_in(self, index: Index) -> list[Check]:
        """Those that are filed under one of its commands, or under a file that it names."""
        if self._checks is None:
            checks = []
            if index.has(COMMAND_CHECKS) and (words := self.command_words()):
                checks += index.command_checks(words)
            if index.has(TOUCH_CHECKS):
                anywhere = ["/"] if self.filters() else []
                checks += index.touch_checks([path for _, path in self.touches()] + anywhere)
            self._checks = list({check["memory"]: check for check in checks}.values())
        return self._checks

    def command_words(self) -> str:
        """All the text in which a check's required literals could be."""
        return self.command_texts().all_text() if self.line else self.call.mcp_name

    def touches(self) -> list[tuple[str, str]]:
        """Each read, edit, write or delete that the call names. A folder's path ends in a slash."""
        if self._touches is None:
            self._touches = [touch for kind, path in self._named() for touch in self._resolved(kind, path)]
        return self._touches

    def filters(self) -> list[FileFilter]:
        """Of the searches that show the text of files."""
        return self.line.filters if self.line else self.call.filters

    def changed_between(self, start: int, end: int | None = None) -> list[str]:
        """The files that a stretch of the line's effects changes."""
        effects = self.line.effects[start:end] if self.line else []
        paths = (
            self.relative(effect.path) for effect in effects if effect.kind in ("edit", "write", "remove")
        )
        return list(filter(None, paths))

    def _named(self) -> list[tuple[str, str]]:
        if self.line:
            return [
                ("read" if each.kind == "load" else each.kind, each.path)
                for each in self.line.effects
                if each.kind != "search" and not each.is_vague
            ]
        # A glob among the reads is no file: its filter says which are read.
        named = [("read", path) for path in self.call.reads if not (self.call.filters and "*" in path)]
        if self.call.search and self.call.search_shows_text:
            _, where = self.call.search
            named.append(("read", where))
        for edit in self.call.edits:
            kind = "edit" if edit.content is None else "write"
            named += [("remove" if edit.deletes else kind, edit.path), ("remove", edit.moved_from)]
        return named

    def _resolved(self, kind: str, path: str) -> list[tuple[str, str]]:
        real = self.relative(path)
        if real is None:
            return []
        whole_path, names = os.path.join(self.project.root, real), self.project.names(path, self.cwd)
        if os.path.isdir(whole_path):
            return [("delete", real + "/")] if kind == "remove" else []
        if kind in ("read", "remove"):
            return [("read" if kind == "read" else "delete", name) for name in names]
        kinds = kinds_of_change(whole=kind == "write", existed=self.tree.exists(self.project.root, real))
        return [(each, name) for each in kinds for name in names]

    def command_texts(self) -> CommandTexts:
        from dd_hooks.shell.spellings import CommandTexts
        from dd_hooks.shell.texts import command_texts

        if self._texts is None:
            self._texts = command_texts(self.line) if self.line else CommandTexts([], [])
        return self._texts

    def edits_by_path(self) -> dict[str, list[FileEdit]]:
        by_path: dict[str, list[FileEdit]] = {}
        for edit in map(_as_edit, self.line.changes()) if self.line else self.call.edits:
            if path := self.relative(edit.path):
                by_path.setdefault(path, []).append(edit)
        return by_path

    def deletes(self, path: str) -> bool:
        return self.edits_by_path()[path][-1].deletes

    def predict(self, path: str, edits: list[FileEdit]) -> ChangedFile | None:
        """None unless the call spells out the new text."""
        try:
            before = after = self.tree.text(self.project.root, path)
        except Unreadable:  # the person hears of it when the file is tracked
            return None
        for edit in edits:
            after = edit.applied_to(after)
            if after is None or len(after) > LARGEST_CHECKED_FILE or "\0" in after[:8000]:
                return None
        whole = any(edit.content is not None for edit in edits)
        kinds = kinds_of_change(whole=whole, existed=before is not None)
        return ChangedFile.by(path, FileChange(before, after, kinds))


def _as_edit(effect: Effect) -> FileEdit:
    if effect.kind == "write":
        return FileEdit(effect.path, content=effect.content)
    edit = FileEdit(effect.path)
    edit.appended, edit.deletes = effect.content, effect.kind == "remove"
    return edit
