"""`init` and `uninstall`."""

import os
from pathlib import Path

import click

from dd_hooks.cli.common import current_project, echo
from dd_hooks.install import claude
from dd_hooks.install.settings_file import SettingsFile
from dd_hooks.install.store_setup import create_store, keep_out_of_git
from dd_hooks.state.folder import state_folder
from dd_hooks.state.project import find_project, new_project_root


def _root() -> Path:
    project = find_project(os.getcwd(), state_folder(os.environ))
    return Path(project.root if project else new_project_root(os.getcwd()))


@click.command()
def init() -> None:
    """Create .dd/ and register the hooks. Safe to repeat."""
    root = _root()
    settings = SettingsFile(root / claude.LOCAL_SETTINGS)
    settings.set_hooks(claude.hook_groups())
    if create_store(root):
        echo(f"Created {root / '.dd'}. Commit it.")
    warning = keep_out_of_git(current_project(), settings.path)
    echo(
        f"Registered the hooks in {settings.path}."
        if settings.save()
        else "The hooks are already registered."
    )
    if warning:
        echo(f"warning: {warning}", err=True)


@click.command()
def uninstall() -> None:
    """Remove our hooks, and nothing else. Memories stay."""
    settings = SettingsFile(_root() / claude.LOCAL_SETTINGS)
    settings.set_hooks({})
    echo(f"Removed the hooks from {settings.path}." if settings.save() else "No hooks were registered.")
