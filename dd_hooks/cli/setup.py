"""`init` and `uninstall`."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from dd_hooks.cli.common import echo, project_here, warn
from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts.registration import SETUPS, Registration, advice_of, registrations, scopes_to_read
from dd_hooks.install.ignored import ignored_settings, ignored_store
from dd_hooks.install.store_setup import create_store, keep_out_of_git, let_git_see, unmigrated_store
from dd_hooks.state.hearing import note_registered
from dd_hooks.state.project import Project
from dd_hooks.state.sources import OWN
from dd_hooks.state.sparse import hidden_store


def _scope_options(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option(
        "--user", is_flag=True, help="In your own settings, for every project with a .dd/."
    )(command)
    return click.option("--shared", is_flag=True, help="In settings that the team commits.")(command)


def _scope(shared: bool, user: bool) -> str:
    if shared and user:
        raise Invalid("choose --shared or --user, not both.")
    if shared:
        return "shared"
    return "user" if user else "local"


@click.command()
@click.option(
    "--host", type=click.Choice(list(SETUPS)), default="claude", show_default=True, help="The agent."
)
@_scope_options
@click.option(
    "--resident/--no-resident",
    default=None,
    help="Send events to the running MCP server: faster, Claude Code only. Kept when not given.",
)
@click.option(
    "--engram", is_flag=True, help="Register the MCP server as `engram` too, for skills written for it."
)
def init(host: str, shared: bool, user: bool, resident: bool | None, engram: bool) -> None:
    """Create .dd/, and register the hooks and the MCP server. Safe to repeat."""
    project = project_here()
    scope = _scope(shared, user)
    registration = Registration(SETUPS[host], project, scope)
    registration.add(resident=resident, engram=engram)
    warnings = [hidden_store(project, os.environ)]
    if scope != "user" and not any(warnings):
        warnings.append(_set_up_store(project, shared))
    changed = registration.save()
    if Path(project.root, ".dd").is_dir():
        note_registered(project, host, is_renewed=bool(changed))
    warnings += _update_excludes(project, registration)
    ignored = ignored_settings(project, registration) if shared else {}
    warnings += ignored.values()
    for path in changed:
        can_be_committed = shared and path not in ignored
        echo(f"Registered dd-hooks in {path}." + (" Commit it." if can_be_committed else ""))
    if changed and registration.host.allows_proposals:
        echo("Allowed memory_propose, the tool by which the agent offers you rules. Each needs your yes.")
    echo(registration.host.next_step if changed else "Already registered.")
    if scope != "user" and not OWN.files(project.root):
        echo("The store is empty. Correct the agent, and it offers a rule. Or run `dd-hooks learn`.")
    warnings.append(unmigrated_store(project))
    warnings += [each.message for each in advice_of(registration.host, project, scope) if each.level != "ok"]
    for warning in filter(None, warnings):
        warn(warning)


def _set_up_store(project: Project, shared: bool) -> str:
    """The result is a warning if git ignores a store that is new or is meant for the team."""
    is_new = create_store(Path(project.root))
    warning = ignored_store(project) if is_new or shared else ""
    if is_new:
        can_be_committed = project.checkout and not warning
        echo(f"Created {os.path.join(project.root, '.dd')}." + (" Commit it." if can_be_committed else ""))
    return warning


def _update_excludes(project: Project, registration: Registration) -> list[str]:
    """Git is told to see shared files and not local ones. The result warns of local ones that it tracks."""
    warnings = []
    for file in registration.files:
        if registration.is_private(file):
            continue
        if registration.scope == "shared":
            let_git_see(project, file.path)
        elif registration.scope == "local" and (warning := keep_out_of_git(project, file.path)):
            warnings.append(warning)
    return warnings


@click.command()
@click.option("--host", type=click.Choice(list(SETUPS)), help="Only this agent.")
@_scope_options
def uninstall(host: str | None, shared: bool, user: bool) -> None:
    """Remove our hooks and MCP server, and nothing else. Memories stay."""
    project, scope = project_here(), _scope(shared, user)
    present = [each for each in SETUPS.values() if scope in scopes_to_read(each, project)]
    chosen = [SETUPS[host]] if host else present
    for setup in chosen:
        Registration(setup, project, scope)  # a file that cannot be read stops it before any is written
    # Each is read again in its turn, since two hosts may share a file.
    said = [line for setup in chosen for line in _remove(Registration(setup, project, scope), project)]
    echo("\n".join(said) or "Nothing was registered here.")
    for left in registrations(project):
        if isinstance(left, Registration):
            echo(f"Still registered in {left.places.hooks}: `dd-hooks uninstall{left.flags}` removes that.")


def _remove(registration: Registration, project: Project) -> list[str]:
    """What to tell the person."""
    # Where two scopes share a file, the other's hooks are not this command's to remove.
    if registration.scope_in_file() in (None, registration.scope):
        registration.remove()
    said = []
    for path in registration.save():
        if not registration.has_twin:  # checkouts share their exclusions
            let_git_see(project, path)
        if path == registration.places.servers and registration.has_server:
            said.append(f"The MCP server stays in {path}, since another registration needs it.")
        else:
            said.append(f"Removed dd-hooks from {path}.")
    return said
