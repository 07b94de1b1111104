"""A tool is about to run: match it, check it, perhaps pause it, and note how the files stand."""

from __future__ import annotations

from dd_hooks.engine.keys import (
    COMMAND_CHECKS,
    EVIDENCE,
    FILE_CHECKS,
    OBLIGATIONS,
    OUTPUT_TABLES,
    TOUCH_CHECKS,
)
from dd_hooks.hook.actions.tools import tool_actions
from dd_hooks.hosts.event import Answer
from dd_hooks.state.files import Unreadable, evidence_hash, read_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.form import Finding
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.actions import Action
    from dd_hooks.engine.clauses import Match
    from dd_hooks.hook.context import Context
    from dd_hooks.shell.model import Line
    from dd_hooks.state.index import Index
    from dd_hooks.state.record import Record


def handle(context: Context) -> Answer:
    call = context.event.call
    line = context.line or (_follow(context) if call.command else None)
    answer = _answer_call(context, line)
    if call.command and not answer.decision:
        _foresee_end(context, line)
    return answer


def _foresee_end(context: Context, line: Line | None) -> None:
    """Whatever `after.handle` could act on rules out an idle end."""
    if (line and line.may_write()) or context.index.has(OBLIGATIONS, *OUTPUT_TABLES):
        return
    context.expects_idle_end = True
    if context.wants_lessons:
        from dd_hooks.hook.actions.output import has_own_output

        context.minds_errors = line is None or any(map(has_own_output, line.commands))


def _answer_call(context: Context, line: Line | None) -> Answer:
    event, index = context.event, context.index
    call = event.call
    if line:
        from dd_hooks.hook.actions.shell import line_actions

        actions = line_actions(context.project, line, index)
    else:
        actions = tool_actions(context.project, call, event.cwd)
    matches = context.matches(actions, line)
    if not (line or call.edits or call.mcp_name or index.has(TOUCH_CHECKS)):
        return context.inform([], matches)
    from dd_hooks.checks.planned import PlannedCall

    planned = PlannedCall(context.project, event.cwd, call, line)
    if index.has(OBLIGATIONS) and (line or call.edits or call.mcp_name):
        answer = _answer_with_debts(context, planned, actions, matches)
    else:
        answer = _answer(context, planned, actions, matches)
    if answer.decision == "deny":
        return answer
    if planned.may_write():
        context.tracker().before_call(planned)
        if index.has(EVIDENCE):
            _note_evidence_in_hand(context, planned)
    if not context.settings["auto_accept"] and (planned.may_write() or (line and line.at_risk)):
        from dd_hooks.hook.consent import question

        if text := question(planned, index):
            return Answer(answer.context, "ask", f"{text}\n{answer.reason}".strip())
    return answer


def _note_evidence_in_hand(context: Context, planned: PlannedCall) -> None:
    for path in planned.edits_by_path().keys() & context.index.table(EVIDENCE):
        try:
            context.record.note_own_change(
                path, evidence_hash(read_inside(context.project.root, path) or b"")
            )
        except Unreadable:  # such evidence is never called changed
            continue


def _answer_with_debts(
    context: Context, planned: PlannedCall, actions: list[Action], matches: list[Match]
) -> Answer:
    with context.tracker().ledger() as ledger:
        ledger.note_start()
        planned.debts = ledger.debts(context.project)
        answer = _answer(context, planned, actions, matches)
        for memory in context.outbox.reported:
            planned.debts.note_raised(memory)
        if answer.decision != "deny":
            ledger.before_call(planned)
    return context.outbox.if_on_record(answer)


def _answer(context: Context, planned: PlannedCall, actions: list[Action], matches: list[Match]) -> Answer:
    call = planned.call
    is_retry = context.record.claim_retry(call.identity, call.id)
    guard = "off" if is_retry or context.agent.failure else context.settings["guard"]
    findings = _findings(context, planned, is_guarded=guard != "off")
    if is_retry:  # it was promised a way through, unless a debt has arisen since or a person must decide
        findings = [each for each in findings if each.is_debt or each.check["enforce"] == "ask"]
    if guard == "traps" and _fires_new_trap(context.index, context.record, actions):
        return context.outbox.pause(call.identity, context.reporter().reports(findings), matches)
    reports = context.reporter().reports(findings) if findings else []
    enforcement = "report"
    if reports:
        from dd_hooks.hook.enforcement import strictest

        enforcement = strictest(
            [each for report in reports for each in report.findings], is_guarded=guard != "off"
        )
    if enforcement == "pause":
        return context.outbox.pause(call.identity, reports, matches)
    if enforcement == "ask":
        return context.outbox.ask(call.id, reports, matches)
    if context.record.open_pauses:
        from dd_hooks.hook.outcomes import note_call_going_through

        note_call_going_through(_standing(context, planned), context.record, context.log)
    return context.inform(reports, matches)


def _standing(context: Context, planned: PlannedCall) -> list[Finding]:
    """All that is wrong with the call, whether or not the agent has heard of it."""
    from dd_hooks.hook.enforcement import findings_before, publishes

    planned.minds_told_debts = True
    findings = findings_before(context.judge(), planned, is_guarded=True)
    if planned.line and publishes(planned.line):
        findings += _in_this_turn(context, planned)
    return findings


def _follow(context: Context) -> Line | None:
    from dd_hooks.hook.actions.shell import could_matter, follow
    from dd_hooks.shell.reading import LONGEST_COMMAND

    call, cwd = context.event.call, context.event.cwd
    if len(call.command) > LONGEST_COMMAND:
        context.notices.fault("a command longer than 1 MiB was not matched or checked.")
        return None
    if not could_matter(
        context.index, call.command, guards_store=not context.settings["auto_accept"], cwd=cwd
    ):
        return None
    line = follow(context.project, call, cwd, context.env)
    if not line.followed:
        context.notices.fault(
            "a command was too long or too deeply nested to follow, and only its words were matched."
        )
    return line


def _findings(context: Context, planned: PlannedCall, *, is_guarded: bool) -> list[Finding]:
    if not _could_be_found_wrong(context.index, planned):
        return []
    from dd_hooks.hook.enforcement import findings_before, publishes

    findings = findings_before(context.judge(), planned, is_guarded=is_guarded)
    if is_guarded and planned.line and context.index.has(FILE_CHECKS) and publishes(planned.line):
        untold = context.reporter().untold(_in_this_turn(context, planned))
        findings += [each for each in untold if each.check["enforce"] != "report"]
    return findings


def _could_be_found_wrong(index: Index, planned: PlannedCall) -> bool:
    """Spares most calls the import of the checks."""
    if index.has(TOUCH_CHECKS) or (index.has(COMMAND_CHECKS) and (planned.line or planned.call.mcp_name)):
        return True
    if not index.has(FILE_CHECKS):
        return False
    if planned.line and planned.line.may_publish():
        return True
    # Only such a check, or a waiver of it, is judged before the file changes.
    return any(check["is_immediate"] for path in planned.edits_by_path() for check in index.file_checks(path))


def _in_this_turn(context: Context, planned: PlannedCall) -> list[Finding]:
    """What the end of the turn would find. A file that the line itself changes may be mended by it."""
    judge, rewritten = context.judge(), planned.edits_by_path()
    files = context.tracker().changed_files().get(context.project.root, [])
    standing = judge.files([file for file in files if file.path not in rewritten])
    return standing + judge.outcome(planned, lambda check: not check["is_immediate"])


def _fires_new_trap(index: Index, record: Record, actions: list[Action]) -> bool:
    from dd_hooks.hook.enforcement import traps_fired

    return any(map(record.lacks, traps_fired(index, actions)))
