"""Every file that an agent has changed in this turn, as it is now."""

from __future__ import annotations

from dd_hooks.checks.files.attempts import TrackedFile
from dd_hooks.checks.files.diffs import renames
from dd_hooks.state.files import Unreadable
from dd_hooks.tracking.copies import Lost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.files.change import ChangedFile
    from dd_hooks.tracking.history import Histories
    from dd_hooks.tracking.workspace import Workspace


def changed_files(workspace: Workspace, histories: Histories) -> dict[str, list[ChangedFile]]:
    """By the root of their worktree."""
    by_root: dict[str, list[ChangedFile]] = {}
    for history in histories.all():
        root, path = history["root"], history["path"]
        try:
            changes, current = histories.changes(history), workspace.read_text(root, path)
        except Lost:
            workspace.person.fault(
                f"its copy of {path} was damaged, so this turn's changes to it are not checked."
            )
        except Unreadable:
            continue
        else:
            by_root.setdefault(root, []).append(TrackedFile(path, changes, current, histories.attempts))
    for files in by_root.values():
        _follow_renames(files)
    return by_root


def _follow_renames(files: list[ChangedFile]) -> None:
    """A file written in one call, whose original was removed in another, starts from that original."""
    first = {file.path: file.changes[0] for file in files}
    removed = {
        file.path: text for file in files if (text := first[file.path].before) and file.current is None
    }
    added = {file.path: file.current for file in files if first[file.path].before is None and file.current}
    origins = renames(removed, added)
    for path, origin in origins.items():
        first[path].before = removed[origin]
    gone = set(origins.values())
    files[:] = [file for file in files if file.path not in gone]
