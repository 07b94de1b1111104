"""An agent proposes and a person decides: asking about calls that would change the store, or turn us off.

Every call that may write comes here, so this only takes a quick look. The other modules take a close one.
"""

from __future__ import annotations

import os

from dd_hooks.engine.paths import absolute_path
from dd_hooks.engine.phrases import base_name
from dd_hooks.engine.text import one_line
from dd_hooks.hosts import HOSTS, may_be_settings, may_name_settings
from dd_hooks.state.folder import personal_memories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.hook.context import Context
    from dd_hooks.shell.model import Command

MOST_NAMED = 5
_OUR_PROGRAMS = ("dd-hooks", "dd_hooks", "plugin.py")


def question(context: Context, planned: PlannedCall) -> str:
    """This gives what to ask the person, or nothing if the call leaves the store and the hooks alone."""
    paths = _paths_at_stake(planned)
    stores = _store_folders(context)
    commands = planned.line.commands if planned.line else []
    deeds: list[str] = []
    titles = ""
    if _may_concern_the_store(paths, commands, stores):
        from dd_hooks.hook.consent.store import deeds_to_the_store, titles_in

        found = deeds_to_the_store(planned, context.index, paths, stores)
        deeds += [one_line(deed.text, 150) for deed in found]
        titles = titles_in(found, context.index)
    sweeps = planned.line and planned.line.sweeps
    if (
        sweeps
        or _may_concern_the_registration(paths, commands, context)
        or _may_add_an_answering_hook(planned)
    ):
        from dd_hooks.hook.consent.registration import deeds_to_the_registration

        deeds += [one_line(deed, 300) for deed in deeds_to_the_registration(context, planned, list(paths))]
    if not deeds:
        return ""
    what = ", and ".join(deeds[:MOST_NAMED])
    return f"dd-hooks: the agent wants to {what}{titles}. What agents are told is for a person to decide."


def _paths_at_stake(planned: PlannedCall) -> dict[str, str]:
    """This maps each path that the call may change, made absolute, to where it really lies."""
    spelled = [path for edit in planned.call.edits for path in (edit.path, edit.moved_from)]
    if planned.line:
        spelled += [effect.path for effect in planned.line.changes()]
        spelled += sorted(planned.line.at_risk)
    absolute = [absolute_path(path, planned.cwd) for path in spelled]
    return {path: os.path.realpath(path) for path in absolute if path}


def _store_folders(context: Context) -> list[str]:
    """These are the stores that need not lie in a `.dd/`."""
    project = context.project
    folders = [personal_memories(project.home.env).path, *context.settings["include"]]
    return [os.path.realpath(os.path.join(project.root, folder)) for folder in folders]


def _may_concern_the_store(paths: dict[str, str], commands: list[Command], stores: list[str]) -> bool:
    if any(name.startswith(_OUR_PROGRAMS) for command in commands for name in _programs(command)):
        return True
    code = [text for command in commands for text in command.code]
    text = "\n".join([*paths, *paths.values(), *code]).lower()
    return any(mark.lower() in text for mark in (".dd", "dd-hooks/memories", *stores))


def _may_concern_the_registration(paths: dict[str, str], commands: list[Command], context: Context) -> bool:
    if any(may_be_settings(path, context.env) for path in (*paths, *paths.values())):
        return True
    for command in commands:
        words = [word.value for word in command.words]
        if any(name.startswith((*HOSTS, "agent")) for name in _programs(command)):
            return True
        if command.role == "patch" and command.stdin:
            words.append(command.stdin.text)
        if may_name_settings(" ".join([*words, *command.code]), command.folder or "", context.env):
            return True
    return False


def _may_add_an_answering_hook(planned: PlannedCall) -> bool:
    call = planned.call
    return "Elicitation" in call.command or any("Elicitation" in edit.text for edit in call.edits)


def _programs(command: Command) -> list[str]:
    return [base_name(command.words[at].value) for at in command.programs if at < len(command.words)]
