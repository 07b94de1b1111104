"""Finding the protected files in a searched folder, with as little walking as will do."""

from __future__ import annotations

import os
import time

from dd_hooks.checks.forms.protected.folders import may_hold
from dd_hooks.checks.patterns import Undecided
from dd_hooks.engine.globs import comparable
from dd_hooks.engine.keys import is_about
from dd_hooks.state.files import GENERATED_FOLDERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from dd_hooks.checks.forms.protected.route import Route
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check

_SECONDS = 3.0  # of the processor's time
_SECONDS_KEPT = 60
# History has thousands of searches, which share one listing. With each is the time at which it was made.
_listings: dict[tuple[object, ...], tuple[float, list[str]]] = {}


class Area:
    """The project, or the home folder. `prefix` is what globs put before a path in it."""

    def __init__(self, root: str, prefix: str) -> None:
        self.root = root
        self.prefix = prefix


def candidates(check: Check, planned: PlannedCall, area: Area, place: str, route: Route) -> Iterator[str]:
    """Those at or under `place`, which is a path in the area. Some may be off the search's route."""
    folder = place + "/" if place else ""
    if not os.path.isdir(os.path.join(area.root, place)):
        found = [place] if is_about(check, area.prefix + place) else []
        if not (found and route.only_tracked):
            return iter(found)
    if planned.tree.is_todays:
        return _listing(check, planned, area, folder, route.only_tracked, route.enters, place)
    key = (area.root, route.only_tracked, repr(check["paths"]), repr(check["not_paths"]))
    if key not in _listings or time.monotonic() > _listings[key][0] + _SECONDS_KEPT:
        whole = _listing(check, planned, area, "", route.only_tracked, lambda _: True, "")
        _listings[key] = (time.monotonic(), list(whole))
    return (path for path in _listings[key][1] if path == place or path.startswith(folder))


def _listing(
    check: Check,
    planned: PlannedCall,
    area: Area,
    folder: str,
    only_tracked: bool,
    enters: Callable[[str], bool],
    place: str,
) -> Iterator[str]:
    if only_tracked:
        paths = iter([] if area.prefix else _tracked(check, planned, place))
    else:
        paths = _walk(check, area, folder, enters)
    return (path for path in paths if is_about(check, area.prefix + path))


def _tracked(check: Check, planned: PlannedCall, place: str) -> list[str]:
    from dd_hooks.state.git import Git, GitError

    project = planned.project
    if project.checkout is None:
        return []
    try:
        paths = Git(project, project.home.env, _SECONDS).fields("ls-files", "-z", "--", place or ".")
    except GitError as error:
        raise Undecided(str(error)) from None
    return _likely(paths, _clues(check))


def _walk(check: Check, area: Area, start: str, enters: Callable[[str], bool]) -> Iterator[str]:
    """The nearest folders come first, so that they are judged even if time runs out."""
    deadline = time.process_time() + _SECONDS
    clues = _clues(check)
    folders = [start] if may_hold(check, area.prefix + start) else []
    for folder in folders:  # it grows
        if time.process_time() > deadline:
            raise Undecided(f"looking for protected files in a searched folder took more than {_SECONDS:g} s")
        files, inner = _entries(os.path.join(area.root, folder))
        for name in sorted(_likely(files, clues)):
            yield folder + name
        for name in sorted(inner):
            path = f"{folder}{name}/"
            if name in GENERATED_FOLDERS and not _is_spelt_out(check, area.prefix + path):
                continue
            if may_hold(check, area.prefix + path) and enters(os.path.join(area.root, path[:-1])):
                folders.append(path)


def _entries(folder: str) -> tuple[list[str], list[str]]:
    """The names of its files, and of its folders."""
    files, folders = [], []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.name)
                else:
                    files.append(entry.name)
    except OSError:  # the search could not list it either
        pass
    return files, folders


def _is_spelt_out(check: Check, folder: str) -> bool:
    return any(glob["folder"].startswith(comparable(folder)) for glob in check["touched"])


def _clues(check: Check) -> list[str]:
    """Texts of which the name of every protected file has one."""
    names = [glob["text"].rpartition("/")[2].replace("?", "*") for glob in check["touched"]]
    return list({max(name.split("*"), key=len) for name in names})


def _likely(paths: list[str], clues: list[str]) -> list[str]:
    together = comparable("\0".join(paths))
    clues = [clue for clue in clues if clue in together]
    return [path for path in paths if any(map(comparable(path).__contains__, clues))] if clues else []
