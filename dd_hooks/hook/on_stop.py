"""A turn is about to end: judge every file that the agent changed in it."""

from __future__ import annotations

from dd_hooks.hook.delivery import continue_turn
from dd_hooks.hook.event import Answer
from dd_hooks.hook.fresh_index import fresh_index
from dd_hooks.state.calls import Calls
from dd_hooks.state.copies import Lost
from dd_hooks.state.files import Unreadable
from dd_hooks.state.history import Histories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.blame import Change
    from dd_hooks.hook.file_reports import FileFindings
    from dd_hooks.hook.visit import Visit
    from dd_hooks.state.shapes import History


def handle(visit: Visit) -> Answer:
    Calls(visit.project, visit.agent.name).end_own()
    histories = Histories(visit.agent.folder)
    by_root: dict[str, list[History]] = {}
    for history in histories.all():
        by_root.setdefault(history["root"], []).append(history)
    files = [findings for root, group in by_root.items() for findings in _judge(visit, root, group)]
    if reports := [report for findings in files for report in findings.report(findings.untold())]:
        return continue_turn(visit, reports)
    for findings in files:
        untold = {violation for _, _, violation in findings.untold()}
        findings.tell_person(
            [finding for finding in findings.found if finding[2] not in untold], "left unfixed"
        )
    visit.record["told"].clear()
    histories.clear()
    visit.record["failures"].clear()
    sign, visit.record["lesson"] = visit.record["lesson"], ""
    if sign and visit.wants_lessons():
        from dd_hooks.hook.lessons import ask_for_lesson

        return ask_for_lesson(visit, sign)
    return Answer()


def _judge(visit: Visit, root: str, group: list[History]) -> list[FileFindings]:
    """The files of one worktree, by its own checks."""
    from dd_hooks.hook.file_reports import FileFindings
    from dd_hooks.hook.snapshots import read_text

    project = visit.project.at(root)
    if project is None or project.root != root:  # the worktree has been removed
        return []
    changes: dict[str, list[Change]] = {}
    current: dict[str, str | None] = {}
    for history in group:
        path = history["path"]
        try:
            current[path], changes[path] = (
                read_text(visit, root, path),
                Histories(visit.agent.folder).changes(history),
            )
        except Lost:
            visit.fault(f"its copy of {path} was damaged, so this turn's changes to it are not checked.")
        except Unreadable:
            continue
    _follow_renames(changes, current)
    index = visit.index if root == visit.project.root else fresh_index(project, thorough=False)
    try:
        return [
            FileFindings(visit, root, path).judge(index, changes[path], current[path], only_at_once=False)
            for path in changes
        ]
    finally:
        if index is not visit.index:
            index.close()


def _follow_renames(changes: dict[str, list[Change]], current: dict[str, str | None]) -> None:
    """A file written in one call, whose original was removed in another, starts from that original."""
    from dd_hooks.engine.diffs import renames

    removed = {
        path: steps[0].before for path, steps in changes.items() if steps[0].before and current[path] is None
    }
    added = {
        path: text for path, steps in changes.items() if steps[0].before is None and (text := current[path])
    }
    for path, origin in renames(removed, added).items():
        changes[path][0].before = removed[origin]
