"""A debt that `git worktree add` opens is owed in the new worktree, where it can be settled."""

from __future__ import annotations

import os
from copy import copy

from dd_hooks.checks.forms.obligation.steps import in_words
from dd_hooks.engine.paths import absolute_path, relative_to
from dd_hooks.shell.git_calls import GitCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.form_state import Surroundings
    from dd_hooks.checks.forms.obligation.judging import ObligationForm
    from dd_hooks.checks.forms.obligation.runs import Run
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.call import Call
    from dd_hooks.shell.model import Command
    from dd_hooks.state.project import Project

    # The memory, the deed in words, the worktree's folder, and whether the line goes on to settle it there.
    Opening = tuple[str, str, str, bool]


def openings(obligations: list[ObligationForm], planned: PlannedCall) -> list[Opening]:
    found = []
    commands = planned.commands()
    for number, command in enumerate(commands):
        folder = _new_folder(command)
        for obligation in obligations if folder else []:
            step = obligation.step_done("if_ran", command, planned)
            if step:
                inside = _within(folder, commands[number + 1 :])
                is_settled = any(obligation.step_done("unless_ran", each, planned) for each in inside)
                deed = in_words(step["kind"], step["text"], "did")
                found.append((obligation.check["memory"], deed, folder, is_settled))
    return found


def staying_here(runs: list[Run], found: list[Opening]) -> list[Run]:
    deeds = [(memory, deed) for memory, deed, _, _ in found]
    return [run for run in runs if (run["memory"], run["opens"]) not in deeds]


def owed_after(call: Call, found: list[Opening], around: Surroundings) -> list[tuple[Project, str, str]]:
    """Return the worktree, the memory and the deed of each debt that a call has left open."""
    owed = []
    for memory, deed, folder, is_settled in found:
        project = around.project.at(folder)
        # In history, a worktree that has been removed is taken for the project itself.
        was_removed = not (call.failed or around.tree.is_real)
        was_made = project is not around.project or was_removed
        if project and was_made and (call.failed or not is_settled):
            owed.append((project, memory, deed))
    return owed


def _new_folder(command: Command) -> str:
    call = GitCall.of(command)
    if call is None or not command.folder or command.scope.path(call.new_worktree) is None:
        return ""
    return os.path.normpath(absolute_path(call.new_worktree, command.folder))


def _within(folder: str, commands: list[Command]) -> list[Command]:
    """Until the worktree exists, a command in it is taken for another repository's."""
    inside = []
    for command in commands:
        if command.folder and relative_to(folder, os.path.normpath(command.folder)) is not None:
            inside.append(copy(command))
            inside[-1].is_elsewhere = False
    return inside
