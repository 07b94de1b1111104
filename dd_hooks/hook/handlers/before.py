"""A tool is about to run: match it, check it, perhaps pause it, and note how the files stand."""

from __future__ import annotations

from dd_hooks.engine.keys import EVIDENCE, SUBJECT_CHECKS, TOUCH_CHECKS
from dd_hooks.hook.actions.tools import tool_actions
from dd_hooks.hosts.event import Answer
from dd_hooks.state.files import Unreadable, evidence_hash, read_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.actions import Action
    from dd_hooks.hook.context import Context
    from dd_hooks.shell.model import Line


def handle(context: Context) -> Answer:
    event = context.event
    call = event.call
    if call.tool.endswith("memory_propose"):
        from dd_hooks.hook.offering import announce_caller

        announce_caller(context)
    if call.command:
        line, actions = _line_and_actions(context)
    else:
        line = None
        actions = tool_actions(context.project, call, event.cwd)
    matches = context.matches(actions, line)
    if not (line or call.edits or call.mcp_name or context.index.has(TOUCH_CHECKS, SUBJECT_CHECKS)):
        return context.inform([], matches)
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.hook.enforcement import answer_call

    planned = PlannedCall(context.project, event.cwd, call, line, context.workspace().tree)
    if event.transcript and any(check["keeps_state"] for check in planned.checks_in(context.index)):
        from dd_hooks.hook.persons_runs import catch_up_on_persons_runs

        catch_up_on_persons_runs(context)
    answer = answer_call(context, planned)
    if answer.decision == "deny":
        return answer
    if planned.may_write():
        context.tracker().before_call(planned)
        _note_evidence_in_hand(context, planned)
    if context.asks_for_consent and _may_change_files(planned):
        from dd_hooks.hook.consent import question

        text = question(context, planned)
        if text:
            return Answer(answer.context, "ask", f"{text}\n{answer.reason}".strip())
    return answer


def _line_and_actions(context: Context) -> tuple[Line | None, list[Action]]:
    """Return the command line, unless it is too long, and what it would do."""
    from dd_hooks.hook.actions.shell import line_actions, line_to_judge

    line = context.line or line_to_judge(context)
    if line is None:
        return None, []
    if context.lists_every_action:
        return line, line_actions(context.project, line)
    return line, line_actions(context.project, line, context.index)


def _may_change_files(planned: PlannedCall) -> bool:
    line = planned.line
    return planned.may_write() or bool(line and (line.at_risk or line.sweeps))


def _note_evidence_in_hand(context: Context, planned: PlannedCall) -> None:
    for path in planned.edits_by_path().keys() & context.index.table(EVIDENCE):
        try:
            content = read_inside(context.project.root, path)
        except Unreadable:  # such evidence is never called changed
            continue
        context.record.note_own_change(path, evidence_hash(content or b""))
