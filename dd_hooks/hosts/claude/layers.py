"""The settings that an ordinary Claude Code session would have, and where each comes from."""

import json
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.routes import folders_down_to, read_settings
from dd_hooks.state.project import Project

MANAGED_FOLDER = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}.get(sys.platform, "/etc/claude-code")


@dataclass(frozen=True)
class Layer:
    source: str  # as it is shown
    fields: dict[str, Any]  # the keys beside `env`
    variables: dict[str, str]
    project_file: Path | None = None  # set for the layers that `learn` does not let the client load


def user_settings(env: Mapping[str, str]) -> Path:
    return hosts_folder(env, "CLAUDE_CONFIG_DIR", ".claude") / "settings.json"


def read_layers(project: Project, cwd: Path, env: Mapping[str, str]) -> list[Layer]:
    """A later layer overrides an earlier one."""
    state_file = hosts_folder(env, "CLAUDE_CONFIG_DIR", "") / ".claude.json"
    layers = [
        Layer("the environment", {}, dict(env)),
        Layer(str(state_file), {}, _read_layer(state_file).variables),
        _read_layer(user_settings(env)),
    ]
    for path in _project_files(project, cwd):
        if path != user_settings(env):  # the home folder can be a project too
            layers.append(_read_layer(path, project))
    managed = Path(MANAGED_FOLDER)
    for path in [managed / "managed-settings.json", *sorted(managed.glob("managed-settings.d/[!.]*.json"))]:
        layers.append(_read_layer(path))
    return layers


def _project_files(project: Project, cwd: Path) -> list[Path]:
    """A session reads the files of the folder that it starts in, and then the main checkout's local one.

    The history is the whole project's, so the files of the folders above count too, below the nearer ones.
    """
    folders = folders_down_to(cwd, project)
    shared = [folder / ".claude/settings.json" for folder in folders]
    if project.checkout:
        folders.append(Path(project.checkout.main_top))
    return shared + [folder / ".claude/settings.local.json" for folder in folders]


def _read_layer(path: Path, project: Project | None = None) -> Layer:
    fields = dict(read_settings(path))
    given = fields.pop("env", None) or {}
    if not isinstance(given, dict):
        raise Invalid(Problem("should be an object", "mend it. Nothing was sent.", "env", str(path)))
    variables = {}
    for name, value in given.items():
        if os.name == "nt":
            name = name.upper()
        variables[name] = value if isinstance(value, str) else json.dumps(value)
    if project is None:
        return Layer(str(path), fields, variables)
    shown = path.relative_to(project.root) if path.is_relative_to(project.root) else path
    return Layer(str(shown), fields, variables, path)
