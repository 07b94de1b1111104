"""A tool has run: find what it changed, and match and check that."""

from __future__ import annotations

from dd_hooks.engine.keys import EVIDENCE, FORMS_WITH_STATE, OUTPUT_TABLES
from dd_hooks.hosts.event import Answer
from dd_hooks.state.files import evidence_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.files.change import FileChange
    from dd_hooks.checks.finding import Finding
    from dd_hooks.engine.actions import Action
    from dd_hooks.hook.context import Context
    from dd_hooks.shell.model import Line


def handle(context: Context) -> Answer:
    call = context.event.call
    if context.event.by_person:
        from dd_hooks.hook.persons_runs import note_persons_run

        note_persons_run(context, call, context.event.cwd, None)
        return Answer()
    _note_call(context)
    changes = context.tracker().after_call(call, context.event.cwd)
    findings = _from_form_states(context, changes)
    _note_changed_evidence(context, changes)
    _note_renames(context, changes)

    actions = []
    if call.command and changes:  # an edit tool's changes were matched before it ran
        actions = _actions_of(changes)
    line = None
    has_output = any(call.output)
    if has_output and (context.index.has(*OUTPUT_TABLES) or context.lists_every_action):
        from dd_hooks.hook.actions.output import output_action

        line = _line(context)
        actions.append(output_action(line, call.output))
    matches = context.matches(actions, line)

    if changes:
        findings += _introduced(context, changes)
    answer = context.inform(context.reports(findings), matches)
    if any(edit.path.endswith(".md") for edit in call.edits):
        from dd_hooks.hook.offering import reminder_after_note

        answer.context = f"{answer.context}\n{reminder_after_note(context)}".strip()
    return answer


def _note_call(context: Context) -> None:
    """A call that has run may have proposed a memory, been allowed by the person, or saved a note."""
    call = context.event.call
    if call.tool.endswith("memory_propose"):
        from dd_hooks.hook.offering import show_news

        show_news(context)
    for memory in context.record.asked_for(call.id):
        from dd_hooks.hook.outcomes import note_approved

        note_approved(memory, context.record, context.log)
    if "_mem_" in call.tool:
        from dd_hooks.hook.sdd_reminder import SddReminder

        SddReminder(context.project, context.agent).note_call(call)


def _from_form_states(context: Context, changes: dict[str, FileChange]) -> list[Finding]:
    call = context.event.call
    findings: list[Finding] = []
    if context.index.has(FORMS_WITH_STATE) and (changes or context.record.is_followed(call.id)):
        with context.form_states() as states:
            for state in states:
                findings += state.after_call(call, changes)
    return findings


def _note_changed_evidence(context: Context, changes: dict[str, FileChange]) -> None:
    for path in changes.keys() & context.index.table(EVIDENCE):
        before = (changes[path].before or "").encode(errors="replace")
        context.record.note_own_change(path, evidence_hash(before))


def _note_renames(context: Context, changes: dict[str, FileChange]) -> None:
    for path, change in changes.items():
        if not change.moved_from:
            continue
        for check in context.index.file_checks(path):
            context.reporter().follow_rename(change.moved_from, path, check["memory"])


def _line(context: Context) -> Line:
    from dd_hooks.hook.actions.shell import follow

    return follow(context.project, context.event.call, context.event.cwd, context.env)


def _needs_judging_now(context: Context, changes: dict[str, FileChange]) -> bool:
    """Only immediate checks and waivers do not wait for the end of the turn."""
    from dd_hooks.checks.violations.waivers import MARK

    for path, change in changes.items():
        for check in context.index.file_checks(path):
            if check["is_immediate"] or MARK in (change.after or ""):
                return True
    return False


def _introduced(context: Context, changes: dict[str, FileChange]) -> list[Finding]:
    """Return the violations that the call introduced, unless the agent was warned of them before it ran."""
    if not _needs_judging_now(context, changes):
        return []
    from dd_hooks.checks.files.change import ChangedFile
    from dd_hooks.checks.judge import is_immediate
    from dd_hooks.hook.outcomes import note_call_going_through

    files = [ChangedFile.by(path, changes[path]) for path in sorted(changes)]
    judge = context.judge()
    waivers = judge.waivers(files)
    if waivers:
        context.reporter().tell_of_waivers(waivers)
        for waiver in waivers:
            context.record.note_waived(waiver.check["memory"], waiver.path)
    if context.record.was_warned_of(context.event.call.id):
        return []
    findings = judge.files(files, is_immediate) + [waiver for waiver in waivers if waiver.is_firm]
    note_call_going_through(findings, context.record, context.log)  # by a way that could not be foreseen
    return findings


def _actions_of(changes: dict[str, FileChange]) -> list[Action]:
    from dd_hooks.checks.files.diffs import changed_lines
    from dd_hooks.engine.actions import Action

    actions = []
    for path, change in changes.items():
        lines = changed_lines(change.before, change.after)
        for kind in change.kinds:
            actions.append(Action(kind, [path], lines))
    return actions
