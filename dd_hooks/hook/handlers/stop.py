"""A turn is about to end: judge every file that the agent changed in it, and what it still owes."""

from __future__ import annotations

from dd_hooks.engine.keys import OBLIGATIONS
from dd_hooks.hook.context import fresh_index
from dd_hooks.hook.outcomes import note_turn_ending
from dd_hooks.hosts.event import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from dd_hooks.checks.debts import Debts
    from dd_hooks.checks.form import Finding
    from dd_hooks.hook.context import Context
    from dd_hooks.state.index import Index
    from dd_hooks.state.project import Project


def handle(context: Context) -> Answer:
    tracker, record = context.tracker(), context.record
    tracker.end_calls()
    changed = tracker.changed_files()
    worktrees = [
        (context.reporter(project.root), context.judge(index).files(changed[project.root]))
        for project, index in _worktrees(context, changed)
    ]
    reports = [
        report
        for reporter, findings in worktrees
        for report in reporter.reports(reporter.untold(findings), holds_turn=True)
    ]
    owed: set[str] = set()
    if context.index.has(OBLIGATIONS) and not context.event.agent:
        with tracker.ledger() as ledger:
            for project, index in _worktrees(context, ledger.roots()):
                reports += context.reporter().reports(
                    _debts_to_raise(context, index, ledger.debts(project), owed)
                )
    if reports:
        return context.outbox.continue_turn(reports)

    for reporter, findings in worktrees:
        untold = set(reporter.untold(findings))
        reporter.tell_person([finding for finding in findings if finding not in untold], "left unfixed")
    note_turn_ending(
        [finding for _, findings in worktrees for finding in findings], owed, record, context.log
    )
    record.end_turn()
    tracker.end_turn()
    sign, record.lesson = record.lesson, ""
    if sign and context.wants_lessons:
        from dd_hooks.hook.lessons import ask_for_lesson

        return ask_for_lesson(sign, context.agent, context.log)
    return Answer()


def _worktrees(context: Context, roots: Iterable[str]) -> Iterator[tuple[Project, Index]]:
    """Each is judged by its own checks. One that has been removed is passed over."""
    for root in roots:
        project = context.project.at(root)
        if root == context.project.root:
            yield context.project, context.index
        elif project and project.root == root:
            with fresh_index(project, thorough=False) as index:
                yield project, index


def _debts_to_raise(context: Context, index: Index, debts: Debts, open_debts: set[str]) -> list[Finding]:
    """The agent hears of a debt once. If it stands after that, the person does. Fills `open_debts`."""
    from dd_hooks.checks.forms.obligation import debt_finding, remedy
    from dd_hooks.engine.text import some_of

    findings = []
    for memory in debts.memories():
        rule = index.rule(memory)
        check = rule["check"] if rule else None
        if check is None or not (owed := debts.owed_for(check)):
            continue
        open_debts.add(memory)
        if check["before"]:
            continue
        if not debts.was_raised(memory) and context.record.may_continue_for(memory):
            debts.note_raised(memory)
            findings.append(debt_finding(check, owed[0], owed))
        elif debts.note_left(memory):
            context.notices.say(
                f"left undone: {check['say']} The change to {some_of(owed)} calls for {remedy(check)}."
            )
    return findings
