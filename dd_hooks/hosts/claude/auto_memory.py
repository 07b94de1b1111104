"""Where Claude Code keeps the notes that it writes to itself about a project."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.hosts.claude.folders import folder_name
from dd_hooks.hosts.claude.layers import Layer, read_layers
from dd_hooks.hosts.claude.providers import is_on
from dd_hooks.hosts.cloned import may_be_cloned
from dd_hooks.hosts.homes import hosts_folder, users_home
from dd_hooks.state.project import Project

_MOVED = "autoMemoryDirectory"
_ABOUT_SENDING = re.compile(
    r" (It may say where requests go|Nothing was sent).*"
)  # another agent may still run


def notes_folder(project: Project, cwd: Path, env: Mapping[str, str]) -> Path | None:
    """The folder that a session in `cwd` would use, or None if auto-memory is off.

    Raises Invalid if the settings cannot be read, or if whoever wrote the repository may have chosen it.
    """
    try:
        layers = read_layers(project, cwd, env)
    except Invalid as error:
        raise Invalid(_ABOUT_SENDING.sub("", str(error))) from None
    if not _is_enabled(layers):
        return None
    movers = [layer for layer in layers if isinstance(layer.fields.get(_MOVED), str)]
    if not movers:
        return _usual_folder(project, env)
    layer = movers[-1]
    folder = _named_folder(layer.fields[_MOVED], env)
    if folder is None:
        return _usual_folder(project, env)
    file = layer.project_file
    if file and may_be_cloned(file, file.parents[1], project, env):
        cause = "may have come with the repository, and could name any private folder"
        remedy = "if you trust it, set it in a .claude/settings.local.json that git does not track"
        raise Invalid(Problem(cause, remedy, _MOVED, layer.source))
    return folder


def _is_enabled(layers: list[Layer]) -> bool:
    """The variable outranks the key, whichever way it is set."""
    switch = ""
    is_enabled = True
    for layer in layers:
        switch = layer.variables.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", switch)
        is_enabled = layer.fields.get("autoMemoryEnabled", is_enabled)
    if switch.strip().lower() in ("0", "false", "no", "off"):
        return True
    return is_enabled is not False and not is_on(switch)


def _named_folder(setting: str, env: Mapping[str, str]) -> Path | None:
    """None for one that the client ignores: a relative path, or one that holds the whole home folder."""
    home = users_home(env)
    if setting.startswith(("~/", "~\\")):
        setting = os.path.join(home, setting[2:])
    folder = Path(os.path.normpath(setting))
    if not folder.is_absolute() or home.is_relative_to(folder) or "\0" in setting:
        return None
    return folder


def _usual_folder(project: Project, env: Mapping[str, str]) -> Path:
    """Worktrees and subfolders share the main checkout's, or the bare repository's."""
    path = project.root
    if checkout := project.checkout:
        path = checkout.top
        if checkout.git_dir != checkout.common_dir:
            path = checkout.common_dir.removesuffix(f"{os.sep}.git")
    return hosts_folder(env, "CLAUDE_CONFIG_DIR", ".claude") / "projects" / folder_name(path) / "memory"
