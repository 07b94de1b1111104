"""One event: find its project, open the state, run the handler, and put everything away."""

from __future__ import annotations

import time

from dd_hooks.engine.modules import imported
from dd_hooks.engine.native import digest
from dd_hooks.hook.context import Context, fresh_index
from dd_hooks.hook.duplicates import already_answered
from dd_hooks.hosts.event import Answer
from dd_hooks.state import log
from dd_hooks.state.agent import STARTS, Agent
from dd_hooks.state.folder import Damaged, state_folder
from dd_hooks.state.index import FILE_NAME
from dd_hooks.state.project import absolute_path, find_project, new_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.hosts.event import Event
    from dd_hooks.state.folder import Home
    from dd_hooks.state.project import Project

_SECONDS_TO_WORK = 7  # then checks stop, in time to say so


def run_handler(context: Context) -> Answer:
    find_rewound, record = context.event.find_rewound, context.record
    is_in_turn = context.event.moment in ("before", "after", "stop")
    if find_rewound and is_in_turn and record.may_be_rewound and (lost := find_rewound()) is not None:
        record.rewind(lost)
    result: Answer = imported(f"dd_hooks.hook.handlers.{context.event.moment}").handle(context)
    result.findings = context.findings_sent
    if not context.event.carries_context and result.context:
        context.record.unsent, result.context = result.context, ""
    return result


def handle_event(event: Event, env: Mapping[str, str]) -> Answer:
    project = project_of(event, env)
    if project is None:
        return _without_project(event, env)
    deadline = time.monotonic() + _SECONDS_TO_WORK
    try:
        return _answer(event, env, project, deadline)
    except Damaged:
        project.state.remove(FILE_NAME)
        return _answer(event, env, project, deadline)


def _without_project(event: Event, env: Mapping[str, str]) -> Answer:
    result = Answer()
    if event.source == "startup":
        from dd_hooks.state.sparse import hidden_store

        if problem := hidden_store(new_project(event.started_in, state_folder(env)), env):
            result.message = f"dd-hooks: {problem}"
    return result


def _starting_project(event: Event, state: Home) -> Project | None:
    """Where the host does not say with each call where the session started, that is noted when it does."""
    if not event.cwd_wanders:
        return find_project(event.started_in, state)
    starts, name = state / STARTS, digest(event.session)
    if event.moment not in ("start", "prompt"):
        event.started_in = starts.load(name) or event.started_in
        return find_project(event.started_in, state)
    project = find_project(event.started_in, state)
    if project:
        try:
            starts.save(name, event.started_in)
        except OSError:  # the record's own failure is what the person hears of
            pass
    return project


def project_of(event: Event, env: Mapping[str, str]) -> Project | None:
    """The project, in the worktree that holds the file in hand, or else the one that the agent is in."""
    home = _starting_project(event, state_folder(env))
    if home is None or not home.has_worktrees:
        return home
    call = event.call
    if call.first_path is not None:
        around = home.at(absolute_path(call.first_path, event.cwd))
        if around is None or around.relative(call.first_path, event.cwd) is not None:
            return around
    if event.cwd == event.started_in:
        return home
    around = home.at(event.cwd)
    return around if call.tool else around or home


def _answer(event: Event, env: Mapping[str, str], project: Project, deadline: float) -> Answer:
    index = fresh_index(project, thorough=event.moment in ("start", "prompt"))
    agent = Agent(project, event.session, event.agent, max(0.5, deadline - time.monotonic() - 1))
    try:
        context = Context(event, env, project, index, agent, deadline)
        if already_answered(event, agent.record, agent.folder.parent):
            result = Answer()
        elif event.call.command and project.has_worktrees:
            from dd_hooks.hook.worktrees import run_in_each_worktree

            result = run_in_each_worktree(context, run_handler)
        else:
            result = run_handler(context)
        agent.save()
    finally:
        agent.release()
        index.close()
    if context.log.entries:
        log.append(project.shared_state, context.log.entries)
    result.message = _message(context, result)
    return result


def _message(context: Context, result: Answer) -> str:
    notices, failure = context.notices, context.agent.failure
    if failure is not None:
        # With nowhere to note what was said, say it only once a turn, or when there is an answer anyway.
        is_apt = notices or result.context or context.event.moment in ("start", "prompt")
        notices.once(
            f"cannot write to its state folder, {context.project.home.path} ({failure.strerror or failure}). "
            "Memories may repeat, changes to files are not checked, and nothing is paused. "
            "Mend the folder, or set DD_HOOKS_HOME to another.",
            if_unrecorded=bool(is_apt),
        )
        if not is_apt:
            return notices.message()
    notices.each_once(context.index.header["problems"])
    notices.each_once(context.index.header["warnings"], ever=True)
    return notices.message()
