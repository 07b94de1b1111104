"""A call that is about to run, and what can be known of its effects beforehand."""

from __future__ import annotations

from dd_hooks.engine.call import FileEdit
from dd_hooks.engine.text import decode
from dd_hooks.state.files import LARGEST_CHECKED_FILE, Unreadable, read_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.engine.call import Call
    from dd_hooks.shell.model import Effect, Line
    from dd_hooks.shell.spellings import CommandTexts
    from dd_hooks.state.project import Project


class PlannedCall:
    def __init__(self, project: Project, cwd: str, call: Call, line: Line | None) -> None:
        self.project, self.cwd, self.call, self.line = project, cwd, call, line
        self._texts: CommandTexts | None = None

    def relative(self, path: str) -> str | None:
        return self.project.relative(path, self.cwd)

    def may_write(self) -> bool:
        return self.line.may_write() if self.line else bool(self.call.edits)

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

    def predict(self, path: str, edits: list[FileEdit]) -> ChangedFile | None:
        """None unless the call spells out the new text."""
        from dd_hooks.checks.change import Change, ChangedFile, kinds_of_change

        try:
            before = after = decode(read_inside(self.project.root, path))
        except Unreadable:  # the person hears of it when the file is tracked
            return None
        for edit in edits:
            after = edit.applied_to(after)
            if after is None or len(after) > LARGEST_CHECKED_FILE or "\0" in after[:8000]:
                return None
        whole = any(edit.content is not None for edit in edits)
        kinds = kinds_of_change(whole=whole, existed=before is not None)
        return ChangedFile.by(path, Change(before, after, kinds))


def _as_edit(effect: Effect) -> FileEdit:
    if effect.kind == "write":
        return FileEdit(effect.path, content=effect.content)
    edit = FileEdit(effect.path)
    edit.appended = effect.content
    return edit
