"""Listing the watched files that a command could have touched, with git or without."""

from __future__ import annotations

import os

from dd_hooks.engine.globs import IGNORE_CASE, comparable
from dd_hooks.state.files import GENERATED_FOLDERS
from dd_hooks.state.index import WATCHED
from dd_hooks.state.project import MONITOR_SOCKET, Checkout, Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.state.git import Git, Status
    from dd_hooks.tracking.workspace import Workspace

MOST_FILES = 5000
LARGE_INDEX = 512 * 1024  # bytes of git's index, or about 5,000 files
_MOST_ENTRIES = 100_000
_MOST_PATHSPECS = 32  # git tries each on every file


class TooMany(Exception):
    pass


class Listing:
    def __init__(self) -> None:
        self.head: str | None = None
        self.has_stash = False
        self.watched: list[str] = []  # the files that may differ from `head`; without git, all of them
        self.versioned: set[str] = set()  # those of them that are under version control
        self.ignored: set[str] = set()  # those that git ignores by their own names, and not their folders'
        self.submodules: dict[str, str | None] = {}  # the commit of each


def list_watched(workspace: Workspace, *, with_git: bool, most: int = MOST_FILES) -> Listing:
    root, places = workspace.project.root, list(workspace.index.table(WATCHED))
    listing, found, ignored = Listing(), [], []
    if with_git:
        submodules = _submodules(workspace, places)
        status = _status(workspace, _pathspecs(places), submodules)
        changed, ignored = status.changed, status.ignored
        for folder in submodules:
            inner = submodule_git(workspace, folder).status(["."])
            listing.submodules[folder] = inner.head
            changed += [folder + path for path in inner.changed]
        listing.head, listing.has_stash, listing.versioned = status.head, status.has_stash, set(changed)
        found = [path for path in changed + ignored if not path.endswith("/")]
        folders = tuple(comparable(path) for path in changed + ignored if path.endswith("/"))
        places = [place for place in places if place.startswith(folders)]
    found += (path for place in places for path in _files_at(root, place, set(places)))
    for path in dict.fromkeys(found):
        if workspace.index.watches(path):
            listing.watched.append(path)
            if len(listing.watched) > most:
                raise TooMany
    listing.ignored = set(listing.watched).intersection(ignored)
    return listing


def is_large(checkout: Checkout) -> bool:
    git_index = os.path.join(checkout.git_dir, "index")
    return os.path.isfile(git_index) and os.path.getsize(git_index) > LARGE_INDEX


def _status(workspace: Workspace, scope: list[str], submodules: list[str]) -> Status:
    checkout = workspace.project.checkout
    if not (checkout and is_large(checkout)) or "GIT_INDEX_FILE" in workspace.env:
        return workspace.git.status(scope)
    if os.path.exists(os.path.join(checkout.git_dir, MONITOR_SOCKET)):
        from dd_hooks.tracking.monitored_status import monitored_status

        if status := monitored_status(workspace, checkout, scope):
            return status
    from dd_hooks.tracking.untracked import status_of_large_checkout

    return status_of_large_checkout(workspace, os.path.join(checkout.git_dir, "index"), scope, submodules)


def submodule_git(workspace: Workspace, folder: str) -> Git:
    top = os.path.join(workspace.project.root, folder.rstrip("/"))
    return workspace.git_in(Project(top, Checkout(top), workspace.project.home))


def _submodules(workspace: Workspace, places: list[str]) -> list[str]:
    """Those that are checked out and may hold watched files, each with its closing slash."""
    project = workspace.project
    listed = os.path.join(project.checkout.top if project.checkout else project.root, ".gitmodules")
    if not os.path.isfile(listed):
        return []
    settings = (
        entry.partition("\n") for entry in workspace.git.fields("config", "-z", "--list", "--file", listed)
    )
    paths = [path for key, _, path in settings if key.endswith(".path") and path.startswith(project.prefix)]
    folders = [project.relative(path.removeprefix(project.prefix), project.root) for path in paths]
    found = []
    for folder in (f"{name}/" for name in folders if name):
        spelled = comparable(folder)
        is_watched = any(place.startswith(spelled) or spelled.startswith(place) for place in places)
        if is_watched and os.path.exists(os.path.join(project.root, folder, ".git")):
            found.append(folder)
    return found


def _pathspecs(places: list[str]) -> list[str]:
    """A few folders that hold all the places."""
    if IGNORE_CASE or "" in places:
        return ["."]
    for depth in (4, 3, 2, 1):
        folders = {"/".join(place.rstrip("/").split("/")[:depth]) for place in places}
        if len(folders) <= _MOST_PATHSPECS:
            return sorted(folders) or ["."]
    return ["."]


def _files_at(root: str, place: str, places: set[str]) -> Iterator[str]:
    """The files at a place, less those under other places, which get a walk of their own."""
    if place and not place.endswith("/"):
        if os.path.isfile(os.path.join(root, place)):
            yield place
        return
    pending, seen = [place], 0
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(os.path.join(root, folder)) as listing:
                entries = list(listing)
        except OSError:
            continue
        if (seen := seen + len(entries)) > _MOST_ENTRIES:
            raise TooMany
        for entry in entries:
            path = folder + entry.name
            is_passed_over = entry.name in GENERATED_FOLDERS or path + "/" in places
            if entry.is_file(follow_symlinks=False):
                yield path
            elif entry.is_dir(follow_symlinks=False) and not is_passed_over:
                pending.append(path + "/")
