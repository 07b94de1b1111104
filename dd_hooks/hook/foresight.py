"""The violations that a call would introduce, for the guard to pause it before it runs."""

from __future__ import annotations

from dd_hooks.hook.actions import kinds_of_change
from dd_hooks.hook.event import FileEdit
from dd_hooks.state.files import LARGEST_CHECKED_FILE, Unreadable, read_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.reports import Report
    from dd_hooks.hook.visit import Visit
    from dd_hooks.shell.model import Effect, Line


def foreseen_reports(visit: Visit, line: Line | None) -> list[Report]:
    project = visit.project
    plans: dict[str, list[FileEdit | Effect]] = {}
    steps: list[FileEdit | Effect] = [*visit.event.call.edits, *(line.changes() if line else ())]
    for step in steps:
        if path := project.relative(step.path, visit.event.cwd):
            plans.setdefault(path, []).append(step)
    checked = [path for path in plans if any(check["at_once"] for _, check in visit.index.file_checks(path))]
    return [report for path in checked for report in _foresee(visit, path, plans[path])]


def _foresee(visit: Visit, path: str, steps: list[FileEdit | Effect]) -> list[Report]:
    from dd_hooks.engine.blame import Change
    from dd_hooks.engine.violations import decode
    from dd_hooks.hook.file_reports import FileFindings

    try:
        before = after = decode(read_inside(visit.project.root, path))
    except Unreadable:  # the person hears of it when the file is watched
        return []
    whole = False
    for step in steps:
        if isinstance(step, FileEdit):
            after, whole = step.applied_to(after), whole or step.content is not None
        elif step.content is not None:
            after = step.content if step.kind == "write" else (after or "") + step.content
            whole = whole or step.kind == "write"
        else:
            return []
        if after is None or len(after) > LARGEST_CHECKED_FILE or "\0" in after[:8000]:
            return []
    change = Change(before, after, kinds_of_change(whole=whole, existed=before is not None))
    findings = FileFindings(visit, visit.project.root, path).judge(
        visit.index, [change], after, only_at_once=True
    )
    return findings.report(findings.found)
