"""A tool has run: find what it changed, and match and check that."""

from __future__ import annotations

from dd_hooks.engine.actions import Action
from dd_hooks.engine.keys import EVIDENCE, FORMS_WITH_STATE, OUTPUT_TABLES
from dd_hooks.hook.actions.output import has_own_output, output_action
from dd_hooks.hook.lessons import FAILED_AGAIN, Repeats
from dd_hooks.hook.outcomes import note_call_going_through, note_overridden
from dd_hooks.hook.sdd_reminder import SddReminder
from dd_hooks.state.files import evidence_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.files.change import FileChange
    from dd_hooks.checks.finding import Finding
    from dd_hooks.hook.context import Context
    from dd_hooks.hosts.event import Answer


def handle(context: Context) -> Answer:
    call = context.event.call
    if call.tool.endswith("memory_propose") and not call.failed:
        context.record.lesson = ""
    for memory in context.record.asked_for(call.id):
        note_overridden(memory, "", context.record, context.log)
    if "_mem_" in call.tool:
        SddReminder(context.project, context.agent).note_call(call)
    changes = context.tracker().after_call(call, context.event.cwd)
    findings: list[Finding] = []
    if context.index.has(FORMS_WITH_STATE) and (changes or context.record.is_followed(call.id)):
        with context.form_states() as states:
            findings += [finding for state in states for finding in state.after_call(call, changes)]
    actions = _actions(changes) if call.command and changes else []
    for path in changes.keys() & context.index.table(EVIDENCE):
        before = (changes[path].before or "").encode(errors="replace")
        context.record.note_own_change(path, evidence_hash(before))
    line = None
    if any(call.output) and (context.index.has(*OUTPUT_TABLES) or context.lists_every_action):
        from dd_hooks.hook.actions.shell import follow

        line = follow(context.project, call, context.event.cwd, context.env)
        actions.append(output_action(line, call.output))
    matches = context.matches(actions, line)
    if (
        any(call.output)
        and context.wants_lessons
        and not any(match.action.kind == "output" for match in matches)
    ):
        _note_errors(context)
    findings += _introduced(context, changes) if changes else []
    return context.inform(context.reporter().reports(findings) if findings else [], matches)


def _note_errors(context: Context) -> None:
    from dd_hooks.memory.repeats.errors import error_phrases

    event = context.event
    if event.call.interrupted or not (phrases := error_phrases("\n".join(event.call.output))):
        return
    from dd_hooks.hook.actions.shell import follow

    is_news = any(map(has_own_output, follow(context.project, event.call, event.cwd, context.env).commands))
    if is_news and Repeats(context.project.shared_state, event.session, context.index).in_errors(phrases):
        context.record.lesson = context.record.lesson or FAILED_AGAIN


def _introduced(context: Context, changes: dict[str, FileChange]) -> list[Finding]:
    from dd_hooks.checks.violations.waivers import MARK

    if not any(
        check["is_immediate"] or MARK in (change.after or "")
        for path, change in changes.items()
        for check in context.index.file_checks(path)
    ):
        return []
    from dd_hooks.checks.files.change import ChangedFile
    from dd_hooks.checks.judge import is_immediate

    files = [ChangedFile.by(path, changes[path]) for path in sorted(changes)]
    judge = context.judge()
    if waivers := judge.waivers(files):
        context.reporter().tell_of_waivers(waivers)
        for each in waivers:
            context.record.note_waived(each.check["memory"], each.path)
    if context.record.was_warned_of(context.event.call.id):
        return []
    findings = judge.files(files, is_immediate) + [each for each in waivers if each.is_firm]
    note_call_going_through(findings, context.record, context.log)  # by a way that could not be foreseen
    return findings


def _actions(changes: dict[str, FileChange]) -> list[Action]:
    from dd_hooks.checks.files.diffs import changed_lines

    return [
        Action(kind, [path], changed_lines(change.before, change.after))
        for path, change in changes.items()
        for kind in change.kinds
    ]
