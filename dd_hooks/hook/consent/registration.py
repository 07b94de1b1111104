"""Spotting the calls that would remove our registration, weaken it or switch it off."""

from __future__ import annotations

import os
from fnmatch import fnmatch
from itertools import pairwise
from typing import TYPE_CHECKING

from dd_hooks.engine.call import FileEdit
from dd_hooks.engine.paths import absolute_path, relative_to
from dd_hooks.hook.consent.answering import other_files_gaining_one, settings_gain_one
from dd_hooks.hook.consent.commands import may_rewrite, removed_by_git, turns_us_off
from dd_hooks.hosts.in_force import HostFile, host_files
from dd_hooks.shell.model import Effect
from dd_hooks.state.git import GitError

if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.hook.context import Context


_ANSWERS = "could answer our questions in your place"


def deeds_to_the_registration(context: Context, planned: PlannedCall, paths: list[str]) -> list[str]:
    """`paths` are those that the call may change. Each deed completes "the agent wants to"."""
    commands = planned.line.commands if planned.line else []
    deeds = [f"run `{text}`, which turns off dd-hooks" for text in map(turns_us_off, commands) if text]
    edits = _edits(context, planned)
    for file in host_files(context.project, context.event.started_in, context.env):
        after = _text_after(file, edits, planned)
        if after == file.text:
            continue
        name = planned.relative(file.path) or file.path
        if settings_gain_one(file.text, after, _text_of(planned), _named_files(planned)):
            deeds.append(f"add a hook to {name} that {_ANSWERS}")
        if after == "" and file.holds_us:
            deeds.append(f"delete or empty {name}, where dd-hooks is registered")
        elif after is not None:
            loss = file.loss_by(after)
            if loss:
                deeds.append(f"change {name} in a way that {loss}")
        elif file.holds_us:
            deeds.append(f"change {name}, where dd-hooks is registered, without spelling out the new text")
        elif file.may_be_switched_off_by(_text_of(planned)):
            deeds.append(f"change {name} in a way that may turn off dd-hooks")
    for path in other_files_gaining_one(paths, _text_of(planned)):
        deeds.append(f"add a hook to {planned.relative(path) or path} that {_ANSWERS}")
    return list(dict.fromkeys(deeds))


def _text_of(planned: PlannedCall) -> str:
    return "\n".join([planned.call.command, *(edit.text for edit in planned.call.edits)])


def _named_files(planned: PlannedCall) -> list[str]:
    paths = [absolute_path(edit.moved_from, planned.cwd) for edit in planned.call.edits if edit.moved_from]
    for command in planned.commands():
        paths += filter(None, (command.scope.path(word.value) for word in command.words))
    return [path for path in paths if os.path.isfile(path)]


def _edits(context: Context, planned: PlannedCall) -> list[FileEdit]:
    """These are the changes to the files and folders that the call names, in order."""
    if planned.line is None:
        edits = []
        for edit in planned.call.edits:
            if edit.moved_from:
                edits.append(Effect("remove", edit.moved_from).as_edit())
                edits.append(FileEdit(edit.path))
            else:
                edits.append(edit)
        return edits
    edits = [effect.as_edit() for effect in planned.line.changes() if not effect.is_vague]
    for command in planned.line.commands:
        try:
            removed = removed_by_git(command, context.project, context.env)
            edits += [Effect("remove", path).as_edit() for path in removed]
        except GitError as error:
            context.notices.fault(f"could not tell whether a command removes its registration: {error}.")
    return edits


def _text_after(file: HostFile, edits: list[FileEdit], planned: PlannedCall) -> str | None:
    """A file that is removed has an empty text. None means that the call does not spell it out."""
    if _may_change_unnamed(file, planned):
        return None
    text: str | None = file.text
    for edit in edits:
        path = absolute_path(edit.path, planned.cwd)
        if not path:
            continue
        if edit.deletes:
            # A whole worktree may be removed, and its registration is of no more use then.
            root = planned.project.root
            goes_with_project = file.lies_in(root) and relative_to(os.path.realpath(path), root) is not None
            if file.lies_in(path) and not goes_with_project:
                text = ""
        elif file.is_at(path) and (text is not None or edit.content is not None):
            text = edit.applied_to(text)
    return text


def _may_change_unnamed(file: HostFile, planned: PlannedCall) -> bool:
    line = planned.line
    if line is None:
        return False
    vague = [effect.path for effect in line.changes() if effect.is_vague]
    if line.git_sources is None or "git clean" not in line.git_sources:  # git says what that removes
        vague += line.at_risk
    for path in filter(None, vague):
        if file.is_at(path) or (file.lies_in(path) and _sweep_reaches(file, path, planned)):
            return True
    return any(may_rewrite(command, file, planned.project) for command in line.commands)


def _sweep_reaches(file: HostFile, swept: str, planned: PlannedCall) -> bool:
    """`find` says which names it is after. Without those, only a sweep of the file's own folder counts."""
    folder, name = os.path.split(file.path)
    words = [word.value for command in planned.commands() for word in command.words]
    patterns = [pattern for flag, pattern in pairwise(words) if flag in ("-name", "-iname")]
    if patterns:
        return any(fnmatch(name, pattern) for pattern in patterns)
    real = os.path.realpath(swept)
    return real == os.path.realpath(folder) and real != planned.project.root
