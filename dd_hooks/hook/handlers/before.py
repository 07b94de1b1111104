"""A tool is about to run: match it, check it, perhaps pause it, and note how the files stand."""

from __future__ import annotations

from dd_hooks.engine.keys import COMMAND_CHECKS, FILE_CHECKS
from dd_hooks.hook.actions.tools import tool_actions
from dd_hooks.hosts.event import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.actions import Action
    from dd_hooks.hook.context import Context
    from dd_hooks.hook.delivery.reports import Report
    from dd_hooks.shell.model import Line
    from dd_hooks.state.index import Index
    from dd_hooks.state.record import Record

_DEEDS = ("edit", "write", "run")


def handle(context: Context) -> Answer:
    event, index, record = context.event, context.index, context.record
    call = event.call
    line = _follow(context) if call.command else None
    if line:
        from dd_hooks.hook.actions.shell import line_actions

        actions = line_actions(context.project, line, index)
    else:
        actions = tool_actions(context.project, call, event.cwd)
    matches = index.matches(actions)
    if not (line or call.edits):
        return context.outbox.inform([], matches)
    from dd_hooks.checks.planned import PlannedCall

    planned = PlannedCall(context.project, event.cwd, call, line)
    is_retry = record.claim_retry(call.identity, call.id)
    guard = "off" if is_retry or context.agent.failure else context.settings["guard"]
    reports = [] if is_retry else _reports(context, planned, is_guarded=guard != "off")
    if (reports and guard != "off") or (guard == "traps" and _fires_new_trap(index, record, actions)):
        return context.outbox.pause(call.identity, reports, matches)

    if planned.may_write():
        context.tracker().before_call(planned)
    answer = context.outbox.inform(reports, matches)
    if not context.settings["auto_accept"] and (planned.may_write() or (line and line.at_risk)):
        from dd_hooks.hook.consent import question

        if text := question(planned, index):
            return Answer(answer.context, "ask", text)
    return answer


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


def _reports(context: Context, planned: PlannedCall, *, is_guarded: bool) -> list[Report]:
    if not context.index.has(COMMAND_CHECKS, FILE_CHECKS):
        return []
    from dd_hooks.checks.judge import speaks_at_once

    judge = context.judge()
    findings = judge.call(planned)
    if is_guarded:
        findings += judge.outcome(planned, speaks_at_once)
    return context.reporter().reports(findings) if findings else []


def _fires_new_trap(index: Index, record: Record, actions: list[Action]) -> bool:
    """A command that only looks at files is not paused for what it reads."""
    matches = index.matches(action for action in actions if action.kind in _DEEDS)
    return any(match.rule["kind"] == "trap" and record.lacks(match.rule) for match in matches)
