"""The files that a copy or a move writes."""

from __future__ import annotations

import os

from dd_hooks.shell.model import UNKNOWN, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.use import Use

_MOST_COPIED_FILES = 200
_COPYING_ONLY_SOME = """-n -u --no-clobber --update --ignore-existing --existing --filter --exclude
    --exclude-from --include --files-from""".split()


def write_targets(use: Use) -> list[Word]:
    """Note the files written, and give the sources."""
    folders = use.options.values(["-t", "--target-directory"])
    sources, targets = (use.operands, folders) if folders else (use.operands[:-1], use.operands[-1:])
    target = use.scope.path(targets[0].value) if sources and targets else None
    use.line.writes_unnamed |= target is None or any(UNKNOWN in word.value for word in sources)
    if target is None:
        return sources
    paths = use.paths(sources)
    is_into_folder = bool(folders) or len(paths) > 1 or target.endswith("/") or os.path.isdir(target)
    copies = [_place_in(target, path, use.name) if is_into_folder else target for path in paths]
    use.change("write", list(map(Word, copies)) if is_into_folder else targets)
    for path, copied in zip(paths, copies, strict=True):
        if os.path.isdir(path):
            use.line.writes_unnamed = True
            _note_overwritten_files(use, path, copied)
    return sources


def _place_in(folder: str, source: str, program: str) -> str:
    gives_its_content = source.endswith("/.") or (source.endswith("/") and program == "rsync")
    return folder if gives_its_content else os.path.join(folder, os.path.basename(source.rstrip("/")))


def _note_overwritten_files(use: Use, source: str, target: str) -> None:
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
