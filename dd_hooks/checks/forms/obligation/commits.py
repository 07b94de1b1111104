"""Which files a commit would hold. In doubt it holds them all."""

from __future__ import annotations

from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.model import UNKNOWN
from dd_hooks.shell.wildcards import name_fits
from dd_hooks.state.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.forms.obligation.debts import Debt
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.shell.model import Command
    from dd_hooks.state.git import Git

_EVERYTHING = "*"
_ADDING = ("add", "stage", "rm", "mv")


def held_by(
    call: GitCall, waiting: Command, paths: list[str], planned: PlannedCall, git: Git, debt: Debt
) -> list[str]:
    """Return those of the files that the commit would hold."""
    if planned.tree.is_real:
        try:
            staging = _ask_git(git, call, planned.changed_between(0, waiting.effects_before))
        except GitError:
            return paths
    else:
        staging = _Staging(debt.get("staged", []), paths, [])
    commands = planned.commands()
    for command in commands[: commands.index(waiting)]:
        staging.play(command, planned)
    if call.operands and not call.options.has("-i", "--include"):
        staging.held.clear()
    staging.add(_names(call, waiting, planned), with_new_files=False)
    # Git refuses an empty commit, so something that we did not see will have filled it.
    if not staging.held and not call.options.has("--allow-empty"):
        return paths
    return [path for path in paths if path in staging.held]


def note_staging(debt: Debt, planned: PlannedCall) -> None:
    """A simulation has no git to ask, so it remembers what the agent has staged."""
    changed = [*debt["work"], *planned.changed_between(0)]
    staging = _Staging(debt.get("staged", []), changed, [])
    for command in planned.commands():
        staging.play(command, planned)
    debt["staged"] = sorted(staging.held)


class _Staging:
    """Git's staging area, as the commands of a line change it."""

    def __init__(self, staged: list[str], changed: list[str], untracked: list[str]) -> None:
        self.held = set(staged)
        self._changed = changed
        self._untracked = untracked

    def add(self, names: list[str], *, with_new_files: bool) -> None:
        self.held.update(names)  # which may be files that we know nothing of
        for path in self._changed:
            if _is_named(path, names) and (with_new_files or path not in self._untracked):
                self.held.add(path)

    def play(self, command: Command, planned: PlannedCall) -> None:
        call = GitCall.of(command)
        if call is None or call.is_gh or command.is_elsewhere:
            return
        names = _names(call, command, planned)
        if call.verb in _ADDING:
            self.add(names or [_EVERYTHING], with_new_files=not call.options.has("-u", "--update"))
            self._untracked = [path for path in self._untracked if path not in self.held]
        elif call.verb == "commit" and not call.operands:
            self.held.clear()
        elif call.verb == "reset" and call.options.has("--soft"):
            self.add([_EVERYTHING], with_new_files=False)
        elif call.verb == "reset" and call.operands in ([], ["HEAD"]):
            self.held.clear()
        elif call.verb in ("commit", "reset") or (
            call.verb == "restore" and call.options.has("-S", "--staged")
        ):
            self.held = {path for path in self.held if not _is_named(path, names)}


def _ask_git(git: Git, commit: GitCall, about_to_change: list[str]) -> _Staging:
    status = git.status(["."])
    parent = ["HEAD^"] if commit.options.has("--amend") else []
    staged = git.fields("diff", "--cached", "-z", "--name-only", "--relative", "--no-renames", *parent, "--")
    return _Staging(staged, status.changed + about_to_change, status.untracked)


def _names(call: GitCall, command: Command, planned: PlannedCall) -> list[str]:
    """Return the files, folders and globs that the command names, from the project's root."""
    takes_any = call.options.has("-a", "--all", "-p", "--patch", "--interactive", "--pathspec-from-file")
    if takes_any and not call.operands:
        return [_EVERYTHING]
    names = []
    for operand in call.operands:
        if UNKNOWN in operand or operand.startswith(":") or "{" in operand or command.folder is None:
            return [_EVERYTHING]
        names.append(planned.relative(f"{command.folder}/{operand}") or _EVERYTHING)
    return names


def _is_named(path: str, names: list[str]) -> bool:
    return any(path == name or path.startswith(f"{name}/") or name_fits(path, name) for name in names)
