"""The files that `apply_patch` changes, when it is run as a command."""

from __future__ import annotations

from dd_hooks.engine.patches import patch_edits
from dd_hooks.shell.model import Stream, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.use import Use


def note_patched_files(use: Use) -> None:
    text = use.stdin.text if use.stdin else "".join(word.value for word in use.operands)
    for edit in patch_edits(text):
        if edit.moved_from or edit.deletes:
            use.change("remove", [Word(edit.moved_from or edit.path)])
        if edit.content is not None:
            use.change("write", [Word(edit.path)], Stream(edit.content, exact=True))
        elif not edit.deletes:
            use.change("edit", [Word(edit.path)], Stream(edit.text))
