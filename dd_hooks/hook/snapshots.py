"""Noting how the watched files stand just before a call that may change them."""

from __future__ import annotations

import os
import time

from dd_hooks.engine.violations import decode
from dd_hooks.state.calls import Calls
from dd_hooks.state.files import TooLarge, Unreadable, read_inside, stamp
from dd_hooks.state.history import Histories
from dd_hooks.state.native import digest
from dd_hooks.state.record import LAST_SWEEP, OPEN_CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.visit import Visit
    from dd_hooks.shell.model import Line
    from dd_hooks.state.files import Stamp
    from dd_hooks.state.shapes import Snapshot


def begin_watch(visit: Visit, line: Line | None, *, silent: bool) -> None:
    try:
        _begin(visit, line, silent)
    except OSError as error:
        visit.agent.failure = error


def _plans(visit: Visit, line: Line | None) -> list[tuple[str, str, bool]]:
    """Each file that the call says it will change, how, and whether in the background."""
    call = visit.event.call
    plans = [(edit.path, "edit" if edit.content is None else "write", False) for edit in call.edits]
    plans += [(edit.moved_from, "remove", False) for edit in call.edits if edit.moved_from]
    if line:
        plans += [
            (effect.path, effect.kind, call.background or (line.background and effect.background))
            for effect in line.changes()
        ]
    return [
        (path, kind, later)
        for spelled, kind, later in plans
        if (path := visit.project.relative(spelled, visit.event.cwd))
    ]


def _begin(visit: Visit, line: Line | None, silent: bool) -> None:
    call, calls, plans = visit.event.call, Calls(visit.project, visit.agent.name), _plans(visit, line)
    named = {path for path, _, _ in plans if visit.index.watches(path)}
    if named:  # an unwatched file may be on its way to a watched name
        named.update(path for path, kind, _ in plans if kind == "remove")
    sweeping = bool(line and line.sweeping)
    if call.background or (line and line.background):
        in_background = named & {path for path, _, later in plans if later}
        if in_background or sweeping:
            calls.begin(f"{call.id} &", sorted(in_background), sweeping=sweeping, background=call.id)
        named, sweeping = named - in_background, False
    sweeping |= bool(named and line and line.brings is not None)
    if not (named or sweeping):
        return
    snapshot: Snapshot = {
        "started": 0,
        "versions": {},
        "unknown": set(),
        "named": sorted(named),
        "written": [path for path, kind, _ in plans if kind == "write"],
        "silent": silent,
        "swept": False,
        "with_git": False,
        "head": None,
        "reflog_size": 0,
        "brings": None,
        "stashes": [],
        "commits": bool(line and line.commits),
    }
    watched = _sweep(visit, snapshot, line) if line and sweeping else []
    _keep_versions(visit, snapshot, [*snapshot["named"], *watched])
    snapshot["started"] = time.time_ns()
    (visit.agent.folder / OPEN_CALLS).save(digest(call.id), snapshot)
    calls.begin(call.id, snapshot["named"], sweeping=sweeping)


def _sweep(visit: Visit, snapshot: Snapshot, line: Line) -> list[str]:
    from dd_hooks.hook.survey import MOST_FILES, TooMany, survey
    from dd_hooks.state import arrivals
    from dd_hooks.state.git import GitError
    from dd_hooks.state.process import find_program

    checkout = visit.project.checkout if find_program("git", dict(visit.env)) else None
    try:
        snapshot["head"], watched = survey(visit, with_git=checkout is not None)
    except (GitError, TooMany) as error:
        cause = str(error) or f"more than {MOST_FILES:,} watched files are not committed"
        visit.fault(f"only the files that a command names are checked, because {cause}.")
        return []
    snapshot["swept"] = True
    if checkout:
        snapshot["with_git"], snapshot["reflog_size"] = True, arrivals.reflog_size(checkout)
        snapshot["brings"], snapshot["stashes"] = line.brings, arrivals.stashes(checkout)
    return watched


def _keep_versions(visit: Visit, snapshot: Snapshot, paths: list[str]) -> None:
    """A file whose stamp is as it was at the last sweep is not read again."""
    root, folder = visit.project.root, visit.agent.folder
    histories = Histories(folder)
    last: dict[str, tuple[Stamp | None, str | None]] = (snapshot["swept"] and folder.load(LAST_SWEEP)) or {}
    stored = histories.stored() if last else set()
    for path in paths:
        now = stamp(os.path.join(root, path))
        if now and path in last and last[path][0] == now and last[path][1] in stored:
            snapshot["versions"][path] = last[path]
            continue
        try:
            if time.monotonic() > visit.deadline:
                visit.fault("there was no time to look at every watched file before a command.")
                snapshot["swept"] = False
                return
            snapshot["versions"][path] = (now, histories.keep(read_text(visit, root, path)))
        except Unreadable:
            snapshot["unknown"].add(path)
    if snapshot["swept"] and snapshot["versions"] != last:
        folder.save(LAST_SWEEP, snapshot["versions"])


def read_text(visit: Visit, root: str, path: str) -> str | None:
    """Raises Unreadable, having told the person if a check is left unapplied."""
    try:
        return decode(read_inside(root, path))
    except TooLarge as error:
        if visit.index.file_checks(path):
            visit.notices.once(f"{path} {error}, and is not checked.")
        raise
