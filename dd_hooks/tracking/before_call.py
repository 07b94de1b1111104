"""Noting how the watched files stand just before a call that may change them."""

from __future__ import annotations

import os
import time

from dd_hooks.engine.keys import FILE_CHECKS
from dd_hooks.engine.native import checksum, digest
from dd_hooks.engine.text import decode
from dd_hooks.state.files import LARGEST_CHECKED_FILE, MIB, Unreadable, read_inside, stamp
from dd_hooks.tracking.copies import MOST_BYTES, Copies
from dd_hooks.tracking.running_calls import RunningCalls
from dd_hooks.tracking.workspace import DRAFTS, LAST_SCAN, OPEN_CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.shell.model import Line
    from dd_hooks.state.files import Stamp
    from dd_hooks.state.folder import Folder
    from dd_hooks.tracking.shapes import Snapshot
    from dd_hooks.tracking.workspace import Workspace

_LARGEST_MARKED = MIB // 4  # of a larger file, every line counts as new


def _plans(planned: PlannedCall) -> list[tuple[str, str, bool]]:
    """Each file that the call says it will change, how, and whether in the background."""
    call, line = planned.call, planned.line
    plans = [(edit.path, "edit" if edit.content is None else "write", False) for edit in call.edits]
    plans += [(edit.moved_from, "remove", False) for edit in call.edits if edit.moved_from]
    if line:
        plans += [
            (effect.path, effect.kind, call.background or (line.background and effect.background))
            for effect in line.changes()
        ]
    return [(path, kind, later) for spelled, kind, later in plans if (path := planned.relative(spelled))]


def take_snapshot(workspace: Workspace, planned: PlannedCall) -> None:
    call, line, plans = planned.call, planned.line, _plans(planned)
    calls = RunningCalls(workspace.project, workspace.agent.name)
    named = {path for path, _, _ in plans if workspace.index.watches(path)}
    if workspace.index.has(FILE_CHECKS):
        _note_drafts(workspace, planned, plans)
    if named:  # an unwatched file may be on its way to a watched name
        named.update(path for path, kind, _ in plans if kind == "remove")
    writes_unnamed = bool(line and line.writes_unnamed)
    if call.background or (line and line.background):
        in_background = named & {path for path, _, later in plans if later}
        if in_background or writes_unnamed:
            calls.begin(
                f"{call.id} &", sorted(in_background), writes_unnamed=writes_unnamed, background=call.id
            )
        named, writes_unnamed = named - in_background, False
    writes_unnamed |= bool(named and line and line.git_sources is not None)
    if not (named or writes_unnamed):
        return
    snapshot: Snapshot = {
        "started": 0,
        "versions": {},
        "marks": {},
        "unknown": set(),
        "ignored": set(),
        "named": sorted(named),
        "written": [path for path, kind, _ in plans if kind == "write"],
        "scanned": False,
        "with_git": False,
        "head": None,
        "reflog": [],
        "submodules": {},
        "watching": workspace.index.header["watching"],
        "git_sources": None,
        "stashes": [],
        "commits": bool(line and line.commits),
    }
    watched, versioned = _scan(workspace, snapshot, line) if line and writes_unnamed else ([], set())
    # An ignored file may hold secrets, so only a check is reason enough to copy it.
    paths = list(dict.fromkeys([*snapshot["named"], *watched]))
    sources = {
        path for path, kind, _ in plans if kind == "remove" and any(map(workspace.index.file_checks, named))
    }
    copied = [
        path for path in paths if path in versioned or path in sources or workspace.index.file_checks(path)
    ]
    _keep_versions(workspace, snapshot, copied)
    _keep_marks(workspace, snapshot, set(paths).difference(copied), _LARGEST_MARKED)
    if snapshot["git_sources"] is not None:  # git may take a file away and bring it back
        _mark_binaries(workspace, snapshot)
    snapshot["started"] = time.time_ns()
    (workspace.agent.folder / OPEN_CALLS).save(digest(workspace.project.root, call.id), snapshot)
    calls.begin(call.id, snapshot["named"], writes_unnamed=writes_unnamed)


def _note_drafts(workspace: Workspace, planned: PlannedCall, plans: list[tuple[str, str, bool]]) -> None:
    """A file that the agent creates outside every check is still its work when it is moved under one."""
    root, drafts = workspace.project.root, workspace.agent.folder / DRAFTS
    written = [path for path, kind, _ in plans if kind != "remove"]
    removed = [digest(root, path) for path, kind, _ in plans if kind == "remove"]
    if removed and set(drafts.names()).isdisjoint(removed):
        # What the call does not spell out may be an old file under a new name.
        written = [path for path, edits in planned.edits_by_path().items() if edits[-1].content is not None]
    for path in written:
        if not workspace.index.file_checks(path) and not os.path.lexists(os.path.join(root, path)):
            drafts.claim(digest(root, path))


def _scan(workspace: Workspace, snapshot: Snapshot, line: Line) -> tuple[list[str], set[str]]:
    from dd_hooks.state.git import GitError
    from dd_hooks.state.process import find_program
    from dd_hooks.tracking.git_moves import newest_moves, stashes
    from dd_hooks.tracking.listing import MOST_FILES, TooMany, list_watched

    checkout = workspace.project.checkout if find_program("git", dict(workspace.env)) else None
    try:
        listing = list_watched(workspace, with_git=checkout is not None)
        if checkout:
            state = workspace.project.state
            if listing.head:
                reflog = os.path.join(checkout.git_dir, "logs", "HEAD")
                snapshot["reflog"] = _remembered(state, "reflog", reflog, lambda: newest_moves(workspace.git))
            if listing.has_stash or line.git_sources:
                reflog = os.path.join(checkout.common_dir, "logs", "refs", "stash")
                snapshot["stashes"] = _remembered(state, "stashes", reflog, lambda: stashes(workspace.git))
    except (GitError, TooMany) as error:
        cause = str(error) or f"more than {MOST_FILES:,} watched files are not committed"
        workspace.person.fault(f"only the files that a command names are checked, because {cause}.")
        return [], set()
    snapshot["scanned"] = True
    snapshot["with_git"] = checkout is not None
    snapshot["ignored"] = listing.ignored
    snapshot["git_sources"] = line.git_sources
    snapshot["head"], snapshot["submodules"] = listing.head, listing.submodules
    return listing.watched, listing.versioned


def _remembered(state: Folder, name: str, reflog: str, ask: Callable[[], list[str]]) -> list[str]:
    """Git is not asked again while a reflog's file is as it was. With reftables there is no such file."""
    now = stamp(reflog)
    then, answer = state.load(name) or (None, [])
    if not now or now != then:
        answer = ask()
        if now:
            state.save(name, (now, answer))
    return list(answer)


def _keep_versions(workspace: Workspace, snapshot: Snapshot, paths: list[str]) -> None:
    """A file whose stamp is as it was at the last scan is not read again."""
    root, folder = workspace.project.root, workspace.agent.folder
    copies = Copies(folder)
    last: dict[str, tuple[Stamp | None, str | None]] = (snapshot["scanned"] and folder.load(LAST_SCAN)) or {}
    stored = copies.names() if last else set()
    for path in paths:
        now = stamp(os.path.join(root, path))
        then, version = last.get(path, (None, None))
        if now and now == then and version in stored:
            snapshot["versions"][path] = last[path]
            continue
        try:
            if time.monotonic() > workspace.deadline:
                workspace.person.fault("there was no time to look at every watched file before a command.")
                snapshot["scanned"] = False
                return
            if path not in snapshot["named"] and not copies.has_room():
                workspace.person.fault(
                    f"over {MOST_BYTES // MIB} MiB of watched files are not committed, "
                    "so what programs do to the rest of them is not checked."
                )
                raise Unreadable
            snapshot["versions"][path] = (now, copies.keep(workspace.read_text(root, path)))
        except Unreadable:
            snapshot["unknown"].add(path)
    if snapshot["scanned"] and snapshot["versions"] != last:
        folder.save(LAST_SCAN, snapshot["versions"])


def _mark_binaries(workspace: Workspace, snapshot: Snapshot) -> None:
    """They have no text to copy, so only a checksum shows whether one has changed."""
    versions = snapshot["versions"]
    binaries = {path for path, (then, version) in versions.items() if version is None and then != ()}
    for path in binaries:
        del versions[path]
    _keep_marks(workspace, snapshot, binaries, LARGEST_CHECKED_FILE)


def _keep_marks(workspace: Workspace, snapshot: Snapshot, paths: set[str], largest: int) -> None:
    """For files that are not copied: enough to tell that one changed, and which lines are new."""
    if not paths:
        return
    from dd_hooks.checks.files.diffs import line_marks

    root = workspace.project.root
    for path in paths:
        now = stamp(os.path.join(root, path))
        content = None
        try:
            if time.monotonic() < workspace.deadline:
                content = read_inside(root, path, largest)
        except Unreadable:
            pass
        recorded = b"" if content is None else checksum(content)
        snapshot["marks"][path] = (now, recorded, line_marks(decode(content)))
