"""`git status` in a large checkout, asked only about the paths that git's file monitor has seen touched.

The rest of the last answer stands for as long as HEAD, git's settings, the names in its index and the ignore
rules are the same. Whenever that is in doubt, git looks at everything.
"""

from __future__ import annotations

import os
import time

from dd_hooks.engine.globs import IGNORE_CASE, comparable
from dd_hooks.state.files import stamp
from dd_hooks.state.git import GitError, Status
from dd_hooks.tracking.monitor import NO_TOKEN, touched_since

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.git import Git
    from dd_hooks.state.project import Checkout
    from dd_hooks.tracking.shapes import MonitoredLook
    from dd_hooks.tracking.workspace import Workspace

_FILE = "monitored-1"  # a change to what is stored takes a new name
_MOST_TOUCHED = 5000  # each is looked at here
_MOST_ASKED = 32  # git tries each on every file


def monitored_status(workspace: Workspace, checkout: Checkout, scope: list[str]) -> Status | None:
    """None without a monitor. It is asked first, so what changes while git looks is told next time."""
    git, project = workspace.git, workspace.project
    last: MonitoredLook | None = project.state.load(_FILE)
    asked_at = time.time_ns()
    answer = touched_since(checkout, last["token"] if last else NO_TOKEN)
    if answer is None:
        return None
    token, touched = answer
    settings = stamp(os.path.join(checkout.common_dir, "config"))
    if last and not (settings and (last["settings"], last["scope"]) == (settings, scope)):
        last = None
    if not (last or git.wants_monitor()):
        return None
    index = stamp(os.path.join(checkout.git_dir, "index"))
    tracked = last["tracked"] if last and index and last["index"] == index else git.tracked_names()
    status = None
    if last and last["tracked"] == tracked and _can_be_believed(checkout, touched, last["asked_at"]):
        status = _brought_up_to_date(git, last, _to_ask_about(touched or [], project.prefix, last))
    if status and last and _found(status) == last["untracked"] + last["ignored"]:
        rules = last["rules"]
    else:
        status = status or git.status(scope)
        rules = _ignore_rules(git, _found(status))
    look: MonitoredLook = {
        "token": token,
        "asked_at": asked_at,
        "settings": settings,
        "index": index,
        "tracked": tracked,
        "scope": scope,
        "head": status.head,
        "changed": status.changed,
        "untracked": status.untracked,
        "ignored": status.ignored,
        "rules": rules,
    }
    try:
        project.state.save(_FILE, look)
    except OSError:  # the record's own failure is what the person hears of
        pass
    return status


def _can_be_believed(checkout: Checkout, touched: list[str] | None, since: int) -> bool:
    """On Linux before git 2.56, the monitor goes on calling what is deep in a renamed folder by its old name.

    So each path must show a change itself, or be gone from a folder that does.
    """
    if touched is None or len(touched) > _MOST_TOUCHED:
        return False
    named = set(touched)
    for path in named:
        now, folder = stamp(os.path.join(checkout.top, path), since=since), os.path.dirname(path)
        if now == () and folder not in named:
            now = stamp(os.path.join(checkout.top, folder), since=since)
            if now is not None:
                return False
        elif now:
            return False
    return True


def _to_ask_about(touched: list[str], prefix: str, last: MonitoredLook) -> list[str] | None:
    """The touched paths that are in the scope, from the project's root. None if it must be all of it."""
    ignored = {path[:-1] for path in last["ignored"] if path.endswith("/")}
    repositories = {path[:-1] for path in last["untracked"] if path.endswith("/")}
    scope, paths = set(last["scope"]), set()
    for from_top in touched:
        if not comparable(from_top).startswith(comparable(prefix)):
            if f"/{prefix}".startswith(f"/{from_top.removesuffix('.gitignore')}"):
                return None
            continue
        path = f"{from_top[len(prefix) :]}/".partition("/.git/")[0].removesuffix("/")
        folders = _folders_around(path)
        if not ignored.isdisjoint(folders):
            continue
        if os.path.basename(path) == ".gitignore":
            return None
        if "." in scope or not scope.isdisjoint([*folders, path]):
            paths.add(next((folder for folder in folders if folder in repositories), path))
        else:
            paths.update(place for place in scope if place.startswith(f"{path}/"))
    outermost = sorted(path for path in paths if paths.isdisjoint(_folders_around(path)))
    return outermost if len(outermost) <= _MOST_ASKED else None


def _brought_up_to_date(git: Git, last: MonitoredLook, paths: list[str] | None) -> Status | None:
    rules = last["rules"]
    if paths is None or rules is None or rules != _ignore_rules(git, last["untracked"] + last["ignored"]):
        return None
    # The monitor spells a name as the disk does, which need not be as git does.
    status = git.status(paths, ignore_case=IGNORE_CASE) if paths else git.head_and_stash()
    if status.head != last["head"]:
        return None
    asked = tuple(f"{path}/" for path in paths)

    def together(earlier: list[str], new: list[str]) -> list[str]:
        return sorted({path for path in earlier if not f"{path}/".startswith(asked)}.union(new))

    status.changed = together(last["changed"], status.changed)
    status.untracked = together(last["untracked"], status.untracked)
    status.ignored = together(last["ignored"], status.ignored)
    return status


def _found(status: Status) -> list[str]:
    return status.untracked + status.ignored


def _ignore_rules(git: Git, paths: list[str]) -> bytes | None:
    try:
        return git.ignore_rules(paths)
    except GitError:  # one of them now lies behind a link, or in a submodule
        return None


def _folders_around(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(1, len(names))]
