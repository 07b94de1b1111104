"""A tool has run: find what it changed, and match and check that."""

from __future__ import annotations

from dd_hooks.hook.delivery import inform
from dd_hooks.state.native import digest
from dd_hooks.state.record import OPEN_CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.clauses import Match
    from dd_hooks.hook.changes import Changes
    from dd_hooks.hook.event import Answer
    from dd_hooks.hook.reports import Report
    from dd_hooks.hook.visit import Visit
    from dd_hooks.state.shapes import Snapshot


def handle(visit: Visit) -> Answer:
    call, open_calls = visit.event.call, visit.agent.folder / OPEN_CALLS
    if visit.wants_lessons():
        from dd_hooks.hook.lessons import note_call

        note_call(visit)
    if "_mem_" in call.tool:
        from dd_hooks.hook.recovery import note_change

        note_change(visit)
    snapshot: Snapshot | None = open_calls.load(digest(call.id))
    if snapshot is None:
        return inform(visit, [], [])
    from dd_hooks.hook.changes import Changes
    from dd_hooks.state.calls import Calls

    calls = Calls(visit.project, visit.agent.name)
    changes = Changes(visit, snapshot)
    try:
        if call.task:  # the host moved it to the background, so its changes are not over
            calls.begin(
                call.id, snapshot["named"], sweeping=snapshot["swept"], background=f"{call.id} {call.task}"
            )
        else:
            if call.command or not call.failed:
                changes.find()
            calls.end(call.id)
        _remember(visit, changes)
    except OSError as error:
        visit.agent.failure = error
    reports = [] if snapshot["silent"] else _reports(visit, changes)
    matches = _matches(visit, changes) if call.command else []
    open_calls.remove(digest(call.id))
    return inform(visit, reports, matches)


def _remember(visit: Visit, changes: Changes) -> None:
    from dd_hooks.state.history import Histories

    histories = Histories(visit.agent.folder)
    for path, change in changes.by_path.items():
        if visit.index.file_checks(path):
            histories.add(visit.project.root, path, change, changes.origins.get(path))


def _reports(visit: Visit, changes: Changes) -> list[Report]:
    reports = []
    for path, change in sorted(changes.by_path.items()):
        if any(check["at_once"] for _, check in visit.index.file_checks(path)):
            from dd_hooks.hook.file_reports import FileFindings

            findings = FileFindings(visit, visit.project.root, path)
            findings.judge(visit.index, [change], change.after, only_at_once=True)
            reports += findings.report(findings.found)
    return reports


def _matches(visit: Visit, changes: Changes) -> list[Match]:
    from dd_hooks.engine.actions import Action
    from dd_hooks.engine.diffs import changed_lines

    return visit.index.matches(
        Action(kind, [path], changed_lines(change.before, change.after))
        for path, change in changes.by_path.items()
        for kind in change.kinds
    )
