"""Noting how the watched files stand just before a call that may change them."""

from __future__ import annotations

import os
import time

from dd_hooks.engine.diffs import line_marks
from dd_hooks.engine.violations import decode
from dd_hooks.state.calls import Calls
from dd_hooks.state.copies import MOST_BYTES, Copies
from dd_hooks.state.files import MIB, Unchecked, Unreadable, read_inside, read_text_inside, stamp
from dd_hooks.state.native import checksum, digest
from dd_hooks.state.record import LAST_SWEEP, OPEN_CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.visit import Visit
    from dd_hooks.shell.model import Line
    from dd_hooks.state.files import Stamp
    from dd_hooks.state.shapes import Snapshot

_LARGEST_MARKED = MIB // 4  # of a larger file, every line counts as new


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
        "marks": {},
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
    watched, versioned = _sweep(visit, snapshot, line) if line and sweeping else ([], set())
    # An ignored file may hold secrets, so only a check is reason enough to copy it.
    paths = list(dict.fromkeys([*snapshot["named"], *watched]))
    sources = {
        path for path, kind, _ in plans if kind == "remove" and any(map(visit.index.file_checks, named))
    }
    copied = [path for path in paths if path in versioned or path in sources or visit.index.file_checks(path)]
    _keep_versions(visit, snapshot, copied)
    _keep_marks(visit, snapshot, set(paths).difference(copied))
    snapshot["started"] = time.time_ns()
    (visit.agent.folder / OPEN_CALLS).save(digest(call.id), snapshot)
    calls.begin(call.id, snapshot["named"], sweeping=sweeping)


def _sweep(visit: Visit, snapshot: Snapshot, line: Line) -> tuple[list[str], set[str]]:
    from dd_hooks.hook.survey import MOST_FILES, TooMany, survey
    from dd_hooks.state import arrivals
    from dd_hooks.state.git import GitError
    from dd_hooks.state.process import find_program

    checkout = visit.project.checkout if find_program("git", dict(visit.env)) else None
    try:
        snapshot["head"], watched, versioned = survey(visit, with_git=checkout is not None)
    except (GitError, TooMany) as error:
        cause = str(error) or f"more than {MOST_FILES:,} watched files are not committed"
        visit.fault(f"only the files that a command names are checked, because {cause}.")
        return [], set()
    snapshot["swept"] = True
    if checkout:
        snapshot["with_git"], snapshot["reflog_size"] = True, arrivals.reflog_size(checkout)
        snapshot["brings"], snapshot["stashes"] = line.brings, arrivals.stashes(checkout)
    return watched, versioned


def _keep_versions(visit: Visit, snapshot: Snapshot, paths: list[str]) -> None:
    """A file whose stamp is as it was at the last sweep is not read again."""
    root, folder = visit.project.root, visit.agent.folder
    copies = Copies(folder)
    last: dict[str, tuple[Stamp | None, str | None]] = (snapshot["swept"] and folder.load(LAST_SWEEP)) or {}
    stored = copies.names() if last else set()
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
            if path not in snapshot["named"] and not copies.has_room():
                visit.fault(
                    f"over {MOST_BYTES // MIB} MiB of watched files are not committed, "
                    "so what programs do to the rest of them is not checked."
                )
                raise Unreadable
            snapshot["versions"][path] = (now, copies.keep(read_text(visit, root, path)))
        except Unreadable:
            snapshot["unknown"].add(path)
    if snapshot["swept"] and snapshot["versions"] != last:
        folder.save(LAST_SWEEP, snapshot["versions"])


def _keep_marks(visit: Visit, snapshot: Snapshot, paths: set[str]) -> None:
    """For files that only triggers watch: enough to tell that one changed, and which lines are new."""
    root = visit.project.root
    for path in paths:
        now = stamp(os.path.join(root, path))
        try:
            content = read_inside(root, path, _LARGEST_MARKED) if time.monotonic() < visit.deadline else None
        except Unreadable:
            content = None
        snapshot["marks"][path] = (
            now,
            b"" if content is None else checksum(content),
            line_marks(decode(content)),
        )


def read_text(visit: Visit, root: str, path: str) -> str | None:
    """Raises Unreadable, having told the person if a check is left unapplied."""
    try:
        return read_text_inside(root, path)
    except Unchecked as error:
        if visit.index.file_checks(path):
            visit.notices.once(f"{path} {error}, and is not checked.")
        raise
