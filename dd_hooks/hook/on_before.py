"""A tool is about to run: match it, check it, perhaps pause it, and note how the files stand."""

from __future__ import annotations

from dd_hooks.engine.keys import COMMAND_CHECKS, FILE_CHECKS, WATCHERS
from dd_hooks.hook.actions import tool_actions
from dd_hooks.hook.delivery import inform, is_new, pause
from dd_hooks.hook.event import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.actions import Action
    from dd_hooks.hook.reports import Report
    from dd_hooks.hook.visit import Visit
    from dd_hooks.shell.model import Line

_DEEDS = ("edit", "write", "run")


def handle(visit: Visit) -> Answer:
    call, index, epoch = visit.event.call, visit.index, visit.record["epoch"]
    line = _follow(visit) if call.command else None
    actions = _shell_actions(visit, line) if line else tool_actions(visit.project, call, visit.event.cwd)
    matches = index.matches(actions)
    if not (line or call.edits):
        return inform(visit, [], matches)
    may_write = line.may_write() if line else True
    is_retry = bool(epoch["paused"]) and call.identity in epoch["paused"]
    if is_retry:
        epoch["paused"][call.identity] = True
    guard = "off" if is_retry or visit.agent.failure else visit.settings["guard"]
    reports = [] if is_retry else _reports(visit, line, foresee=guard != "off")
    if (reports and guard != "off") or (guard == "traps" and _fires_new_trap(visit, actions)):
        return pause(visit, reports, matches)
    if may_write and index.has(WATCHERS) and visit.watches_files and not visit.agent.failure:
        from dd_hooks.hook.snapshots import begin_watch

        begin_watch(visit, line, silent=is_retry)
    answer = inform(visit, reports, matches)
    question = _question(visit, line) if may_write or (line and line.at_risk) else ""
    return Answer(answer.context, "ask", question) if question else answer


def _question(visit: Visit, line: Line | None) -> str:
    if visit.settings["auto_accept"]:
        return ""
    from dd_hooks.hook.consent import question

    return question(visit, line)


def _follow(visit: Visit) -> Line | None:
    from dd_hooks.hook.shell_actions import could_matter, follow
    from dd_hooks.shell.reading import LONGEST_COMMAND

    call = visit.event.call
    if len(call.command) > LONGEST_COMMAND:
        visit.fault("a command longer than 1 MiB was not matched or checked.")
        return None
    if not could_matter(
        visit.index, call.command, guards_store=not visit.settings["auto_accept"], cwd=visit.event.cwd
    ):
        return None
    line = follow(visit.project, call, visit.event.cwd, visit.env)
    if not line.followed:
        visit.fault("a command was too long or too deeply nested to follow, and only its words were matched.")
    return line


def _shell_actions(visit: Visit, line: Line) -> list[Action]:
    from dd_hooks.hook.shell_actions import RUN_TABLES, file_actions, run_actions

    return file_actions(visit.project, line) + (
        run_actions(visit.project, line) if visit.index.has(*RUN_TABLES) else []
    )


def _reports(visit: Visit, line: Line | None, *, foresee: bool) -> list[Report]:
    reports = []
    if line and visit.index.has(COMMAND_CHECKS):
        from dd_hooks.hook.command_reports import command_reports

        reports += command_reports(visit, line)
    if foresee and visit.index.has(FILE_CHECKS) and (not line or line.changes()):
        from dd_hooks.hook.foresight import foreseen_reports

        reports += foreseen_reports(visit, line)
    return reports


def _fires_new_trap(visit: Visit, actions: list[Action]) -> bool:
    """A command that only looks at files is not paused for what it reads."""
    matches = visit.index.matches(action for action in actions if action.kind in _DEEDS)
    return any(match.rule["kind"] == "trap" and is_new(visit, match.rule) for match in matches)
