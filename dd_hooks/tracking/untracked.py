"""`git status` in a large checkout, without its search for untracked files when that can find nothing new.

The search is two fifths of the cost. It finds what it found last time for as long as git's index is the same,
every folder holds the same names, and the ignore rules say the same of what was found. Tracked files are
looked at every time, so no edit goes unseen.
"""

from __future__ import annotations

import os
import time

from dd_hooks.engine.native import checksum
from dd_hooks.state.files import stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.files import Stamp
    from dd_hooks.state.git import Status
    from dd_hooks.tracking.shapes import FolderContents, UntrackedSearch
    from dd_hooks.tracking.workspace import Workspace

_FILE = "untracked-1"  # a change to what is stored takes a new name


def status_of_large_checkout(
    workspace: Workspace, git_index: str, scope: list[str], submodules: list[str]
) -> Status:
    git, state, root = workspace.git, workspace.project.state, workspace.project.root
    started, index_stamp = time.time_ns(), stamp(git_index)
    last: UntrackedSearch | None = state.load(_FILE)
    folders = last["folders"] if last else {}
    if last and index_stamp and (last["index"], last["scope"]) == (index_stamp, scope):
        now = {path: _contents(root, path, known) for path, known in folders.items()}
        has_same_names = all(now[path][1] == names for path, (_, names, _) in folders.items())
        if has_same_names and git.ignore_rules(last["untracked"] + last["ignored"]) == last["rules"]:
            status = git.status(scope, with_untracked=False)
            status.untracked, status.ignored = last["untracked"], last["ignored"]
            status.changed += status.untracked
            if now != folders:
                _keep(workspace, {**last, "folders": now})
            return status
        folders = now
    status = git.status(scope)
    found = status.untracked + status.ignored
    searched = _searched_folders(workspace, scope, folders, set(status.ignored), {*found, *submodules})
    if index_stamp and searched and _were_settled(root, searched, started):
        search: UntrackedSearch = {
            "index": index_stamp,
            "scope": scope,
            "untracked": status.untracked,
            "ignored": status.ignored,
            "rules": git.ignore_rules(found),
            "folders": searched,
        }
        _keep(workspace, search)
    return status


def _searched_folders(
    workspace: Workspace,
    scope: list[str],
    known: dict[str, FolderContents],
    ignored: set[str],
    not_entered: set[str],
) -> dict[str, FolderContents]:
    """Those that git looked into; none, if there was no time."""
    folders: dict[str, FolderContents] = {}
    pending = ["" if path == "." else f"{path}/" for path in scope]
    while pending:
        if time.monotonic() > workspace.deadline:
            return {}
        if (path := pending.pop()) not in ignored or path.removesuffix("/") in scope:
            _, _, subfolders = folders[path] = _contents(workspace.project.root, path, known.get(path))
            if path not in not_entered:
                pending += [f"{path}{name}/" for name in subfolders if name != ".git"]
    return folders


def _contents(root: str, path: str, known: FolderContents | None) -> FolderContents:
    """A path in the scope may be a file, or absent."""
    folder = f"{root}/{path}".removesuffix("/")
    now = stamp(folder)
    if known and now and now == known[0]:
        return known
    try:
        with os.scandir(folder) as entries:
            is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
    except OSError as error:
        return now, f"{error.errno} {os.path.lexists(folder)}".encode(), []
    subfolders = sorted(name for name in is_folder if is_folder[name])
    return now, checksum(os.fsencode("/".join([*sorted(is_folder), "", *subfolders]))), subfolders


def _were_settled(root: str, folders: dict[str, FolderContents], started: int) -> bool:
    """Whether git saw what we saw after it: no folder has changed since before it started."""
    return all(
        stamp(_folder_at(root, path, now), since=started) is not None for path, (now, _, _) in folders.items()
    )


def _folder_at(root: str, path: str, found: Stamp | None) -> str:
    """What is absent may have been removed, which shows in the nearest folder that is left."""
    folder = f"{root}/{path}".removesuffix("/")
    while found == () and not os.path.exists(folder):
        folder = os.path.dirname(folder)
    return folder


def _keep(workspace: Workspace, search: UntrackedSearch) -> None:
    try:
        workspace.project.state.save(_FILE, search)
    except OSError:  # the record's own failure is what the person hears of
        pass
