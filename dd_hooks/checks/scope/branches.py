"""The branch on which a call takes effect, and whether a check holds there."""

from __future__ import annotations

import os

from dd_hooks.engine.globs import matches_any
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.model import UNKNOWN
from dd_hooks.state.branches import previous_branch, pushed_by_default, remote_names
from dd_hooks.state.project import Project, checkout_around

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check
    from dd_hooks.shell.model import Command

_HEADS = "refs/heads/"


def holds_on(check: Check, branch: str | None) -> bool:
    """Empty is no branch. Where it cannot be known, which is None, nobody is stopped."""
    if branch is None:
        return not (check["branches"] or check["not_branches"])
    if branch and matches_any(check["not_branches"], branch):
        return False
    return not check["branches"] or (bool(branch) and matches_any(check["branches"], branch))


def part_on_branches(check: Check, planned: PlannedCall) -> PlannedCall | None:
    """The part of the call that takes effect on one of the check's branches, if any does."""
    return planned.only([command for command in planned.commands() if holds_for(check, command, planned)])


def final_branch(planned: PlannedCall) -> str | None:
    if planned.line and planned.commands():
        return branch_before(planned.commands()[-1], planned)
    return planned.tree.branch(planned.project)


def holds_for(check: Check, command: Command, planned: PlannedCall) -> bool:
    if not (check["branches"] or check["not_branches"]):
        return True
    branch = branch_before(command, planned)
    call = GitCall.of(command)
    if call is None or call.is_gh or call.verb != "push":
        return holds_on(check, branch)
    return any(holds_on(check, each) for each in _updated(call, branch, _place_of(command, planned), planned))


def branch_before(command: Command, planned: PlannedCall) -> str | None:
    """That of the worktree in which it runs, after any switch earlier on its line."""
    place = _place_of(command, planned)
    if place is None:
        return None
    branch = planned.tree.branch(place)
    previous = previous_branch(place.checkout) if place.checkout and planned.tree.is_todays else None
    commands = planned.commands()
    for earlier in commands[: commands.index(command)]:
        call = GitCall.of(earlier) if not earlier.is_only_defined else None
        where = _place_of(earlier, planned) if call else None
        if (
            call
            and where
            and where.root == place.root
            and (switch := _switch(call, earlier, place, previous))
        ):
            previous, branch = branch, switch[0]
    return branch


def _place_of(command: Command, planned: PlannedCall) -> Project | None:
    if command.folder is None or command.scope.remote:
        return None
    checkout = checkout_around(os.path.realpath(command.folder))
    return Project(checkout.top if checkout else command.folder, checkout, planned.project.home)


def _switch(
    call: GitCall, command: Command, place: Project, previous: str | None
) -> tuple[str | None] | None:
    """The branch that it leaves checked out, if it changes that."""
    if call.verb == "branch" and call.options.has("-m", "-M", "--move") and len(call.operands) == 1:
        return (_known(call.operands[0]),)
    if call.new_branch:
        return (_known(call.new_branch),)
    if call.verb in ("checkout", "switch") and call.options.has("--detach", "-d"):
        return ("",)
    if not call.checks_out or _restores_files(call, command):
        return None
    name = call.operands[0]
    if call.is_gh or name == "-":
        return (None if call.is_gh else previous,)
    remote, _, rest = name.partition("/")
    if rest and place.checkout and remote in remote_names(place.checkout):
        return (rest if call.options.has("-t", "--track") else "",)
    is_hash = len(name) >= 7 and not name.strip("0123456789abcdef")
    return ("" if is_hash or "~" in name or "^" in name else _known(name),)


def _restores_files(call: GitCall, command: Command) -> bool:
    if call.verb != "checkout":
        return False
    if len(call.operands) > 1 or call.operands[0] == "HEAD" or call.options.has("-p", "--patch"):
        return True
    return call.options.dashes is None and os.path.lexists(
        os.path.join(command.folder or "", call.operands[0])
    )


def _updated(
    call: GitCall, branch: str | None, place: Project | None, planned: PlannedCall
) -> list[str | None]:
    """The branches that a push would update."""
    refspecs = call.operands[1:]
    is_all = call.options.has("--all", "--branches", "--mirror")
    if not refspecs and call.options.has("--tags") and not is_all:
        return [""]
    if not refspecs and branch and place and planned.tree.is_todays:
        return list(pushed_by_default(place, branch, everything=is_all))
    targets: list[str | None] = []
    for refspec in refspecs:
        target = refspec.removeprefix("+").rpartition(":")[2].removeprefix(_HEADS)
        if target in ("HEAD", "@"):
            targets.append(branch)
        else:
            targets.append("" if target.startswith("refs/") else _known(target))
    return targets or [branch]


def _known(name: str) -> str | None:
    return None if UNKNOWN in name else name
