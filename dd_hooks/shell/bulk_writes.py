"""The files that a command writes though no argument names them: those of a copied folder, or of a patch."""

from __future__ import annotations

import os

from dd_hooks.engine.patches import patch_edits
from dd_hooks.shell.model import Stream, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.use import Use

_MOST_COPIED_FILES = 200
_COPYING_ONLY_SOME = """-n -u --no-clobber --update --ignore-existing --existing --filter --exclude
    --exclude-from --include --files-from""".split()


def note_overwritten_files(use: Use, source: str, target: str) -> None:
    """Only where it is plain that a folder is copied, with all that it holds, over another."""
    if use.name not in ("cp", "rsync", "ditto") or use.options.has(*_COPYING_ONLY_SOME):
        return
    if not os.path.isdir(target):
        return
    files: list[str] = []
    for folder, _, names in os.walk(source):
        files += [os.path.relpath(os.path.join(folder, name), source) for name in names]
        if len(files) > _MOST_COPIED_FILES:
            break
    copies = [os.path.join(target, file) for file in files[:_MOST_COPIED_FILES]]
    use.change("write", [Word(path) for path in copies if os.path.lexists(path)])


def note_patched_files(use: Use) -> None:
    text = use.stdin.text if use.stdin else "".join(word.value for word in use.operands)
    for edit in patch_edits(text):
        if edit.moved_from or edit.deletes:
            use.change("remove", [Word(edit.moved_from or edit.path)])
        if edit.content is not None:
            use.change("write", [Word(edit.path)], Stream(edit.content, exact=True))
        elif not edit.deletes:
            use.change("edit", [Word(edit.path)], Stream(edit.text))
