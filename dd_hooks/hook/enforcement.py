"""What a call's findings lead to: a report beside its result, a pause, or a question to the person."""

from __future__ import annotations

from dd_hooks.engine.keys import (
    COMMAND_CHECKS,
    FILE_CHECKS,
    FORMS_WITH_STATE,
    SUBJECT_CHECKS,
    TOUCH_CHECKS,
    is_about,
)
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
    """Return the answer to a call that is about to run, and let the checks follow it."""
    answer = _answer_with_states(context, planned)
    if answer.decision != "deny" and context.index.has(TOUCH_CHECKS) and planned.may_write():
        _note_protected_changes(context, planned)
    return answer


def _note_protected_changes(context: Context, planned: PlannedCall) -> None:
    checks = [check for check in planned.checks_in(context.index) if "protected" in check["forms"]]
    paths = [path for path in planned.edits_by_path() if any(is_about(check, path) for check in checks)]
    if not paths:
        return
    from dd_hooks.checks.forms.protected.undoing import OwnChanges

    try:
        OwnChanges(context.agent, planned).note(paths)
    except OSError as error:
        context.agent.failure = error


def _answer_with_states(context: Context, planned: PlannedCall) -> Answer:
    if not _concerns_state(context.index, planned):
        return _answer(context, planned, [])
    with context.form_states() as states:
        from_state = []
        for state in states:
            from_state += state.before_call(planned)
        answer = _answer(context, planned, from_state)
        for state in states:
            state.after_answer(planned, context.findings_sent, goes_ahead=answer.decision != "deny")
    context.record.note_followed(planned.call.id)
    if answer.decision:
        return context.outbox.if_on_record(answer)
    return answer


def _concerns_state(index: Index, planned: PlannedCall) -> bool:
    if not index.has(FORMS_WITH_STATE):
        return False
    if planned.may_write():
        return True
    line = planned.line
    if line and (line.git_sources is not None or line.may_publish()):  # a push's hook may settle a debt
        return True
    return any(check["keeps_state"] for check in planned.checks_in(index))


def _answer(context: Context, planned: PlannedCall, from_state: list[Finding]) -> Answer:
    call = planned.call
    matches = context.fired
    is_retry = context.record.claim_retry(call.identity, call.id)
    guard = context.settings["guard"]
    if is_retry or context.agent.failure:
        guard = "off"
    is_guarded = guard != "off"

    findings = [finding for finding in from_state if not finding.is_known]
    findings += _new_findings(context, planned, is_guarded=is_guarded)
    if is_retry:  # it was promised a way through, unless a debt has arisen since or its check is strict
        findings = [finding for finding in findings if finding.is_debt or finding.level in STRICT]
    refused = [finding for finding in findings if finding.level == "deny"]
    if refused:
        return context.outbox.refuse(context.reporter().reports(refused), matches)

    reports = context.reports(findings)
    called_for = set()
    for report in reports:
        for finding in report.findings:
            called_for.add(finding.enforcement(is_guarded=is_guarded))
    # A pause comes first, since its retry is still put to the person.
    if "pause" in called_for or (guard == "traps" and _fires_new_trap(context)):
        return context.outbox.pause(call.identity, reports, matches)

    standing = []
    if context.record.has_pauses:
        standing = from_state + _standing_findings(context, planned)
    if "ask" in called_for:
        context.record.note_asked(call.id, [finding.check["memory"] for finding in findings + standing])
        return context.outbox.ask(reports, matches)
    note_call_going_through(standing, context.record, context.log)
    return context.inform(reports, matches)


def _new_findings(context: Context, planned: PlannedCall, *, is_guarded: bool) -> list[Finding]:
    """Return what is wrong with the call and, if it publishes, with work of which the agent has not heard."""
    if not _could_be_found_wrong(context.index, planned):
        return []
    findings = context.judge_of_call(planned).before(planned, is_guarded=is_guarded)
    if is_guarded and context.index.has(FILE_CHECKS) and planned.publishes():
        for finding in context.reporter().untold(_in_this_turn(context, planned)):
            if finding.enforcement(is_guarded=True) in STOPPING:
                findings.append(finding)
    return findings


def _standing_findings(context: Context, planned: PlannedCall) -> list[Finding]:
    """Return all that is wrong with the call, whether or not the agent has heard of it."""
    findings = context.judge_of_call(planned).before(planned, is_guarded=True)
    if planned.publishes():
        findings += _in_this_turn(context, planned)
    return findings


def _could_be_found_wrong(index: Index, planned: PlannedCall) -> bool:
    """This cheap test spares most calls the import of the checks."""
    if index.has(TOUCH_CHECKS, COMMAND_CHECKS, SUBJECT_CHECKS) and planned.checks_in(index):
        return True
    if not index.has(FILE_CHECKS):
        return False
    if planned.publishes():
        return True
    # Only an immediate check, or a waiver of it, is judged before the file changes.
    for path in planned.edits_by_path():
        if any(check["is_immediate"] for check in index.file_checks(path)):
            return True
    return False


def _in_this_turn(context: Context, planned: PlannedCall) -> list[Finding]:
    """Return what the end of the turn would find. A file that the call changes may be mended by it."""
    judge = context.judge_of_call(planned)
    rewritten = planned.edits_by_path()
    files = context.tracker().changed_files().get(context.project.root, [])
    judged = [file for file in files if file.path not in rewritten]
    if judged:  # their violations may only have moved, from an old file that is now deleted
        for path in sorted(rewritten.keys() - {file.path for file in files}):
            if rewritten[path][-1].deletes and context.index.file_checks(path):
                judged.append(planned.deletion_of(path))
    standing = judge.earlier_files(judged)
    return standing + judge.outcome(planned, lambda check: not check["is_immediate"])


def _fires_new_trap(context: Context) -> bool:
    """A call that only looks at files is not paused for what it reads."""
    deeds = [action for action in context.actions if action.kind in ("edit", "write", "run")]
    rules = [match.rule for match in context.index.matches(deeds)]
    return any(rule["kind"] == "trap" and context.record.lacks(rule) for rule in rules)
