"""The actions of a shell call."""

from __future__ import annotations

import os

from dd_hooks.engine.actions import Action
from dd_hooks.engine.keys import FIELDS
from dd_hooks.engine.paths import absolute_path, home_folder, real_folder, relative_to
from dd_hooks.hook.actions.tools import change_kinds, search_action, trigger_paths
from dd_hooks.shell.model import LONGEST_COMMAND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.engine.call import Call
    from dd_hooks.hook.context import Context
    from dd_hooks.shell.model import Command, Line
    from dd_hooks.state.index import Index
    from dd_hooks.state.project import Project

_RUN_TABLES = tuple(f"run:{field}" for field in FIELDS)
_NAMING_A_REPOSITORY = ("-R", "--repo", "GH_REPO=", "--git-dir", "GIT_DIR=")


def line_to_judge(context: Context) -> Line | None:
    """None for a command that is too long to follow."""
    call, cwd = context.event.call, context.event.cwd
    if len(call.command) > LONGEST_COMMAND:
        context.notices.fault("a command longer than 1 MiB was not matched or checked.")
        return None
    line = follow(context.project, call, cwd, context.env)
    if not line.followed:
        context.notices.fault(
            "a command did not parse, or was too long or too deeply nested to follow, "
            "and only its words were matched."
        )
    return line


def follow(project: Project, call: Call, cwd: str, env: Mapping[str, str]) -> Line:
    from dd_hooks.shell.reading import understand

    top = project.checkout.top if project.checkout else project.root
    variables = {"HOME": home_folder(env)}
    if "CLAUDE_PROJECT_DIR" in env:
        variables["CLAUDE_PROJECT_DIR"] = env["CLAUDE_PROJECT_DIR"]
    folder = absolute_path(call.folder, cwd) or cwd
    line = understand(call.command, folder, top, variables, powershell=call.powershell)
    folders = {command.folder for command in line.commands}
    elsewhere = {folder for folder in folders if folder and _is_elsewhere(project, top, folder)}
    for command in line.commands:
        command.is_elsewhere = command.folder in elsewhere
        if project.checkout and _may_name_a_repository(command, top):
            from dd_hooks.hook.actions.other_repository import is_aimed_elsewhere

            command.is_elsewhere = is_aimed_elsewhere(project.checkout, command)
            if command.is_elsewhere and command.role == "git_view":
                _disown_revisions(line, command)
    return line


def _disown_revisions(line: Line, command: Command) -> None:
    """In another repository, `REVISION:path` shows nothing of our file at that path."""
    paths = [
        os.path.join(line.top, word.value.rpartition(":")[2]) for word in command.words if ":" in word.value
    ]
    for effect in line.effects_of(command):
        if effect.kind == "read" and effect.path in paths:
            effect.path = ""


def _may_name_a_repository(command: Command, top: str) -> bool:
    typed = [token.typed for token in command.tokens]
    if "git" not in typed and "gh" not in typed:
        return False
    return command.folder != top or any(each.startswith(_NAMING_A_REPOSITORY) for each in typed)


def _is_elsewhere(project: Project, top: str, folder: str) -> bool:
    """A plain folder around the checkout is not, since a workspace's tasks may cover it."""
    if folder == top or not (absolute := absolute_path(folder, top)):
        return False
    real = real_folder(absolute)
    if relative_to(top, real) is not None or project.at(real) not in (project, None):
        return False
    return relative_to(real, top) is None or os.path.exists(os.path.join(real, ".git"))


def line_actions(project: Project, line: Line, index: Index | None = None) -> list[Action]:
    """Given an index, without the runs if it has no use for them."""
    wants_runs = index is None or index.has(*_RUN_TABLES)
    return _file_actions(project, line) + (_run_actions(project, line) if wants_runs else [])


def _file_actions(project: Project, line: Line) -> list[Action]:
    actions = []
    for kind, path, text in dict.fromkeys((effect.kind, effect.path, effect.text) for effect in line.effects):
        if kind == "search":
            actions.append(search_action(project, text, path, ""))
        elif kind not in ("load", "remove") and (names := project.names(path, "")):
            kinds = (kind,) if kind == "read" else change_kinds(project, names[0], whole=kind == "write")
            actions += [Action(each, names, text) for each in kinds]
    return actions


def _run_actions(project: Project, line: Line) -> list[Action]:
    from dd_hooks.shell.texts import invocations, path_arguments, typed_text

    return [
        Action(
            "run",
            [name for path in path_arguments(command) for name in trigger_paths(project, path, "")],
            typed_text(command),
            invocations(command),
        )
        for command in line.commands
    ]
