"""A turn is about to end: judge every file that the agent changed in it."""

from __future__ import annotations

from dd_hooks.hook.turn import turn_findings
from dd_hooks.hosts.event import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.context import Context


def handle(context: Context) -> Answer:
    tracker, record = context.tracker(), context.record
    tracker.end_calls()
    worktrees = [(context.reporter(root), findings) for root, findings in turn_findings(context).items()]
    reports = [
        report for reporter, findings in worktrees for report in reporter.reports(reporter.untold(findings))
    ]
    if reports:
        return context.outbox.continue_turn(reports)

    for reporter, findings in worktrees:
        untold = set(reporter.untold(findings))
        reporter.tell_person([finding for finding in findings if finding not in untold], "left unfixed")
    record.end_turn()
    tracker.end_turn()
    sign, record.lesson = record.lesson, ""
    if sign and context.wants_lessons:
        from dd_hooks.hook.lessons import ask_for_lesson

        return ask_for_lesson(sign, context.agent, context.log)
    return Answer()
