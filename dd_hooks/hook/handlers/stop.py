"""A turn is about to end: judge every file that the agent changed in it, and what it still owes."""

from __future__ import annotations

from dd_hooks.engine.keys import SUBJECT_CHECKS
from dd_hooks.hook.lessons import ask_for_lesson
from dd_hooks.hook.outcomes import note_turn_ending
from dd_hooks.hosts.event import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.finding import Finding
    from dd_hooks.hook.context import Context


def handle(context: Context) -> Answer:
    tracker, record = context.tracker(), context.record
    tracker.end_calls()
    changed = tracker.changed_files()
    worktrees = [
        (context.reporter(project.root), context.judge(project, index).files(changed[project.root]))
        for project, index in context.workspace().worktrees(changed)
    ]
    reports = [
        report
        for reporter, findings in worktrees
        for report in reporter.reports(reporter.untold(findings), holds_turn=True)
    ]
    of_the_turn: list[Finding] = []
    if not context.event.agent:
        with context.form_states() as states:
            of_the_turn = [finding for state in states for finding in state.at_stop(context.event.end)]
        of_the_turn += _in_reply(context)
    # Their forms take them for sent, so they go first.
    reports[:0] = context.reporter().reports([finding for finding in of_the_turn if not finding.is_known])
    if reports:
        return context.outbox.continue_turn(reports)

    for reporter, findings in worktrees:
        untold = set(reporter.untold(findings))
        reporter.tell_person([finding for finding in findings if finding not in untold], "left unfixed")
    owed = {finding.check["memory"] for finding in of_the_turn}
    note_turn_ending(
        [finding for _, findings in worktrees for finding in findings], owed, record, context.log
    )
    record.end_turn()
    tracker.end_turn()
    sign, record.lesson = record.lesson, ""
    if sign and context.wants_lessons:
        return ask_for_lesson(sign, context.agent, context.log)
    return Answer()


def _in_reply(context: Context) -> list[Finding]:
    """The turn is continued once for each. If it stands after that, the person hears."""
    if not context.index.has(SUBJECT_CHECKS):
        return []
    findings = context.judge().message("reply", context.event.end.last_message)
    for finding in findings:
        finding.is_known = not context.record.may_continue_for(finding.check["memory"], times=1)
        if finding.is_known and finding.level != "watch":
            context.notices.say(f"left in the reply: {finding.check['say']}")
    return findings
