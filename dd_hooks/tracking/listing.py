"""Listing the watched files that a command could have touched, with git or without."""

from __future__ import annotations

import os

from dd_hooks.engine.globs import IGNORE_CASE, comparable
from dd_hooks.state.files import GENERATED_FOLDERS
from dd_hooks.state.index import WATCHED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.tracking.workspace import Workspace

MOST_FILES = 5000
_MOST_ENTRIES = 100_000
_MOST_PATHSPECS = 32  # git tries each on every file


class TooMany(Exception):
    pass


def list_watched(workspace: Workspace, *, with_git: bool) -> tuple[str | None, list[str], set[str]]:
    """A commit, the watched files that may differ from it, and those of them that are under version control.

    Without git, any of them may differ.
    """
    root, places = workspace.project.root, list(workspace.index.table(WATCHED))
    head: str | None = None
    changed: list[str] = []
    found = []
    if with_git:
        head, changed, ignored = workspace.git.status(_pathspecs(places))
        found = [path for path in changed + ignored if not path.endswith("/")]
        folders = tuple(comparable(path) for path in changed + ignored if path.endswith("/"))
        places = [place for place in places if place.startswith(folders)]
    found += (path for place in places for path in _files_at(root, place, set(places)))
    watched = []
    for path in dict.fromkeys(found):
        if workspace.index.watches(path):
            watched.append(path)
            if len(watched) > MOST_FILES:
                raise TooMany
    return head, watched, set(changed)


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
            if entry.is_file(follow_symlinks=False):
                yield path
            elif (
                entry.is_dir(follow_symlinks=False)
                and entry.name not in GENERATED_FOLDERS
                and path + "/" not in places
            ):
                pending.append(path + "/")
