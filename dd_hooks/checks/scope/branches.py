"""The branch on which a call takes effect, and whether a check holds there."""

from __future__ import annotations

import os

from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.paths import absolute_path, real_folder, relative_to
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.model import UNKNOWN
from dd_hooks.shell.texts import typed_text
from dd_hooks.shell.use import is_file
from dd_hooks.state.branches import has_branch, previous_branch, remote_names
from dd_hooks.state.project import Project, checkout_around

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check
    from dd_hooks.shell.model import Command

_SECONDS_FOR_GIT = 3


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
    standing = _Standing(planned, command)
    branch = standing.branch_of(command)
    call = GitCall.of(command)
    if call is None or call.is_gh or call.verb != "push":
        return holds_on(check, branch)
    from dd_hooks.checks.scope.pushes import updated_branches

    place = _place_of(command, planned) if planned.tree.is_todays else None
    updated = updated_branches(call, standing.operands_of(call), branch, place)
    return any(holds_on(check, each) for each in updated)


def branch_before(command: Command, planned: PlannedCall) -> str | None:
    """That of the worktree in which it runs, after any switch earlier on its line."""
    return _Standing(planned, command).branch_of(command)


class _Standing:
    """Where each worktree stands when a line has come to one of its commands."""

    def __init__(self, planned: PlannedCall, until: Command) -> None:
        self._planned = planned
        self._branches: dict[str, str | None] = {}  # by the top of each worktree that the line makes or moves
        self._previous: dict[str, str | None] = {}
        self._names: dict[str, str] = {}  # the branch that a substitution or a variable stands for
        commands = planned.commands()
        for command in commands[: commands.index(until)]:
            if not command.is_only_defined:
                self._follow(command)

    def branch_of(self, command: Command) -> str | None:
        place = _place_of(command, self._planned)
        if place is None:
            return None
        top = self._top_of(command, place)
        if top in self._branches:
            return self._branches[top]
        tree = self._planned.tree
        if not tree.is_todays and command.is_elsewhere:  # a transcript has only the agent's own branch
            return None
        return tree.branch(place)

    def operands_of(self, call: GitCall) -> list[str]:
        """Return the operands, with the branch filled in wherever git was asked for its name."""
        operands = []
        for word in call.options.operands:
            text = word.token.typed.replace('"', "")
            sides = [side.removeprefix("refs/heads/") for side in text.removeprefix("+").split(":")]
            text = ":".join(self._names.get(side, side) for side in sides)
            is_filled_in = UNKNOWN in word.value and "$" not in text and "`" not in text
            operands.append(text if is_filled_in else word.value)
        return operands

    def _top_of(self, command: Command, place: Project) -> str:
        """A worktree that the line makes is not on disk yet."""
        folder = real_folder(command.folder or place.root)
        around = [top for top in self._branches if relative_to(top, folder) is not None]
        return max([place.root, *around], key=len)

    def _follow(self, command: Command) -> None:
        call = GitCall.of(command)
        if call is None:
            self._follow_assignments(command)
            return
        place = _place_of(command, self._planned)
        if place is None:
            return
        top = self._top_of(command, place)
        branch = self.branch_of(command)
        if call.prints_branch:
            typed = typed_text(command)
            for spelling in (f"$({typed})", f"`{typed}`"):
                self._names[spelling] = branch or UNKNOWN
        folder, new_branch = _new_checkout(call, command)
        if folder and UNKNOWN not in folder:
            self._branches[real_folder(absolute_path(folder, command.folder or ""))] = new_branch
        if top not in self._previous and place.checkout and self._planned.tree.is_todays:
            self._previous[top] = previous_branch(place.checkout)
        name = _switched_to(call, self.operands_of(call), branch, command, place)
        if name is not None:
            self._branches[top] = self._previous.get(top) if name in ("-", "@{-1}") else _known(name)
            self._previous[top] = branch

    def _follow_assignments(self, command: Command) -> None:
        for token in command.tokens:
            variable, equals, value = token.typed.partition("=")
            if equals and variable.isidentifier():
                for spelling in (f"${variable}", f"${{{variable}}}"):
                    self._names[spelling] = self._names.get(value.strip('"'), UNKNOWN)


def _place_of(command: Command, planned: PlannedCall) -> Project | None:
    if command.folder is None or command.scope.remote:
        return None
    checkout = checkout_around(real_folder(command.folder))
    return Project(checkout.top if checkout else command.folder, checkout, planned.project.home)


def _new_checkout(call: GitCall, command: Command) -> tuple[str, str | None]:
    """Return the folder of a worktree or a repository that it makes, if any, and the branch there."""
    operands = call.operands
    if (
        call.verb == "init"
        and not operands
        and not os.path.exists(os.path.join(command.folder or "", ".git"))
    ):
        return ".", None
    if call.is_gh or not operands:
        return "", None
    if call.verb == "init" or (call.verb == "clone" and len(operands) > 1):
        return operands[-1], None
    if not call.new_worktree:
        return "", None
    if call.options.has("-d", "--detach"):
        return call.new_worktree, ""
    names = [word.value for word in call.options.values(["-b", "-B"])]
    names += [*operands[2:], os.path.basename(call.new_worktree)]
    return call.new_worktree, _known(names[0])


def _switched_to(
    call: GitCall, operands: list[str], branch: str | None, command: Command, place: Project
) -> str | None:
    """Return what it leaves checked out, which is empty for no branch. None means that it moves nothing."""
    if call.is_gh:
        return UNKNOWN if call.checks_out else None
    if call.new_branch:
        return call.new_branch
    if call.verb in ("checkout", "switch") and call.options.has("--detach", "-d"):
        return ""
    if not operands:
        return None
    if call.verb == "branch" and call.options.has("-m", "-M", "--move"):
        return operands[-1] if operands[:-1] in ([], [branch]) else None
    if call.verb == "stash" and operands[0] == "branch" and len(operands) > 1:
        return operands[1]
    if call.verb == "symbolic-ref" and operands[0] == "HEAD" and len(operands) == 2:
        return operands[1].removeprefix("refs/heads/")
    if call.verb == "rebase":
        has_branch_operand = len(operands) == (1 if call.options.has("--root") else 2)
        if has_branch_operand and operands[-1] != "HEAD":
            return _branch_named(operands[-1], call, place)
    if call.checks_out and not _restores_files(call, command, place):
        return _branch_named(operands[0], call, place)
    return None


def _branch_named(name: str, call: GitCall, place: Project) -> str:
    """Return nothing for a revision that detaches HEAD."""
    remote, _, rest = name.partition("/")
    if rest and place.checkout and remote in remote_names(place.checkout):
        return rest if call.options.has("-t", "--track") else ""
    is_hash = len(name) >= 7 and not name.strip("0123456789abcdef")
    return "" if is_hash or "~" in name or "^" in name else name


def _restores_files(call: GitCall, command: Command, place: Project) -> bool:
    if call.verb != "checkout":
        return False
    name = call.operands[0]
    if len(call.operands) > 1 or name == "HEAD" or call.options.has("-p", "--patch"):
        return True
    if call.options.dashes is not None:
        return False
    path = os.path.join(command.folder or "", name)
    if not (os.path.lexists(path) or "*" in name or (is_file(path) and _is_tracked(path, place))):
        return False
    return not (place.checkout and has_branch(place.checkout, name))


def _is_tracked(path: str, place: Project) -> bool:
    from dd_hooks.state.git import Git, GitError

    try:
        return bool(Git(place, place.home.env, _SECONDS_FOR_GIT).fields("ls-files", "-z", "--", path))
    except GitError:
        return False


def _known(name: str) -> str | None:
    return None if UNKNOWN in name else name
