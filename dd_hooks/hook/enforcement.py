"""What a call's findings lead to: a report beside its result, a pause, or a question to the person."""

from __future__ import annotations

from dd_hooks.engine.keys import COMMAND_CHECKS, FILE_CHECKS, FORMS_WITH_STATE, TOUCH_CHECKS
from dd_hooks.engine.levels import STOPPING, STRICT
from dd_hooks.hook.outcomes import note_call_going_through

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.finding import Finding
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.hook.context import Context
    from dd_hooks.hosts.event import Answer
    from dd_hooks.state.index import Index


def answer_call(context: Context, planned: PlannedCall) -> Answer:
    if not _concerns_state(context.index, planned):
        return _answer(context, planned, [])
    with context.form_states() as states:
        answer = _answer(context, planned, [each for state in states for each in state.before_call(planned)])
        for state in states:
            state.after_answer(planned, context.findings_sent, goes_ahead=answer.decision != "deny")
    context.record.note_followed(planned.call.id)
    return context.outbox.if_on_record(answer) if answer.decision else answer


def _concerns_state(index: Index, planned: PlannedCall) -> bool:
    if not index.has(FORMS_WITH_STATE):
        return False
    if planned.may_write() or (planned.line and planned.line.git_sources is not None):
        return True
    return any(check["keeps_state"] for check in planned.checks_in(index))


def _answer(context: Context, planned: PlannedCall, from_state: list[Finding]) -> Answer:
    call, matches = planned.call, context.fired
    is_retry = context.record.claim_retry(call.identity, call.id)
    guard = "off" if is_retry or context.agent.failure else context.settings["guard"]
    is_guarded = guard != "off"
    findings = [each for each in from_state if not each.is_known]
    findings += _findings(context, planned, is_guarded=is_guarded)
    if is_retry:  # it was promised a way through, unless a debt has arisen since or its check is strict
        findings = [each for each in findings if each.is_debt or each.level in STRICT]
    if refused := [each for each in findings if each.level == "deny"]:
        return context.outbox.refuse(context.reporter().reports(refused), matches)
    reports = context.reporter().reports(findings) if findings else []
    called_for = {each.enforcement(is_guarded=is_guarded) for report in reports for each in report.findings}
    # A pause comes first, since its retry is still put to the person.
    if "pause" in called_for or (guard == "traps" and _fires_new_trap(context)):
        return context.outbox.pause(call.identity, reports, matches)
    standing = from_state + _standing(context, planned) if context.record.has_pauses else []
    if "ask" in called_for:
        context.record.note_asked(call.id, [each.check["memory"] for each in findings + standing])
        return context.outbox.ask(reports, matches)
    note_call_going_through(standing, context.record, context.log)
    return context.inform(reports, matches)


def _findings(context: Context, planned: PlannedCall, *, is_guarded: bool) -> list[Finding]:
    if not _could_be_found_wrong(context.index, planned):
        return []
    findings = context.judge_of_call(planned).before(planned, is_guarded=is_guarded)
    if is_guarded and context.index.has(FILE_CHECKS) and planned.publishes():
        untold = context.reporter().untold(_in_this_turn(context, planned))
        findings += [each for each in untold if each.enforcement(is_guarded=True) in STOPPING]
    return findings


def _standing(context: Context, planned: PlannedCall) -> list[Finding]:
    """All that is wrong with the call, whether or not the agent has heard of it."""
    findings = context.judge_of_call(planned).before(planned, is_guarded=True)
    return findings + _in_this_turn(context, planned) if planned.publishes() else findings


def _could_be_found_wrong(index: Index, planned: PlannedCall) -> bool:
    """Spares most calls the import of the checks."""
    if index.has(TOUCH_CHECKS, COMMAND_CHECKS) and planned.checks_in(index):
        return True
    if not index.has(FILE_CHECKS):
        return False
    # Only an immediate check, or a waiver of it, is judged before the file changes.
    edited = planned.edits_by_path()
    return planned.publishes() or any(
        check["is_immediate"] for path in edited for check in index.file_checks(path)
    )


def _in_this_turn(context: Context, planned: PlannedCall) -> list[Finding]:
    """What the end of the turn would find. A file that the line itself changes may be mended by it."""
    judge, rewritten = context.judge_of_call(planned), planned.edits_by_path()
    files = context.tracker().changed_files().get(context.project.root, [])
    standing = judge.files([file for file in files if file.path not in rewritten])
    return standing + judge.outcome(planned, lambda check: not check["is_immediate"])


def _fires_new_trap(context: Context) -> bool:
    """A call that only looks at files is not paused for what it reads."""
    deeds = [action for action in context.actions if action.kind in ("edit", "write", "run")]
    rules = [match.rule for match in context.index.matches(deeds)]
    return any(rule["kind"] == "trap" and context.record.lacks(rule) for rule in rules)
