"""The branches that a push would update, by its refspecs and git's configuration."""

from __future__ import annotations

from dd_hooks.shell.model import UNKNOWN
from dd_hooks.state.git import Git, GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.git_calls import GitCall
    from dd_hooks.state.project import Project

_HEADS = "refs/heads/"
_SECONDS_FOR_GIT = 3


def updated_branches(
    call: GitCall, operands: list[str], branch: str | None, place: Project | None
) -> list[str | None]:
    """Empty is a ref that is no branch, and None one that is not known. Without a place, git is not asked."""
    push = _Push(call, operands, branch, place)
    updated: list[str | None] = []
    for refspec in push.refspecs():
        for ref in push.targets_of(refspec.removeprefix("+")):
            name = ref.removeprefix(_HEADS)
            if name in ("HEAD", "@"):
                updated.append(branch)
            elif UNKNOWN in name:
                updated.append(None)
            else:
                updated.append("" if name.startswith("refs/") else name)
    return updated


class _Push:
    def __init__(self, call: GitCall, operands: list[str], branch: str | None, place: Project | None) -> None:
        self._call = call
        self._given = operands[1:]
        self._branch = branch
        self._git = Git(place, place.home.env, _SECONDS_FOR_GIT) if place else None
        self._settings = [tuple(line.split("=", 1)) for line in self._ask("config", "--list")]
        for word in call.own_options.values(["-c"]):
            key, _, value = word.value.partition("=")
            self._settings.append((key.lower(), value))
        remotes = operands[:1]
        for key in (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote"):
            remotes += self._values(key)[-1:]
        self._remote = remotes[0] if remotes else "origin"
        self._configured = self._values(f"remote.{self._remote}.push")

    def refspecs(self) -> list[str]:
        options = self._call.options
        if self._given:
            return self._given
        is_mirror = self._values(f"remote.{self._remote}.mirror")[-1:] == ["true"]
        if is_mirror or options.has("--all", "--branches", "--mirror"):
            return [f"{_HEADS}*:{_HEADS}*"]
        if options.has("--tags"):
            return ["refs/tags/"]
        if self._configured:
            return self._configured
        if self._is_default("matching"):
            return [":"]
        return [self._branch or "HEAD"]

    def targets_of(self, refspec: str) -> list[str]:
        if refspec == ":":  # the branches that both sides have
            theirs = self._names_under(f"refs/remotes/{self._remote}/")
            return [name for name in self._names_under(_HEADS) if name in theirs]
        if "*" in refspec:
            names = self._names_under(_HEADS) or [self._branch or UNKNOWN]
            return [target for name in names if (target := _mapped(name, refspec))]
        if ":" in refspec or self._call.only_deletes:
            return [refspec.rpartition(":")[2]]
        name = refspec.removeprefix(_HEADS)
        for configured in self._configured:
            target = _mapped(name, configured)
            # Here git compares whole names only.
            if target and name != "HEAD" and configured.removeprefix("+").startswith(_HEADS):
                return [target]
        if self._is_default("upstream", "tracking"):
            return self._values(f"branch.{name}.merge") or [name]
        return [name]

    def _is_default(self, *modes: str) -> bool:
        return any(mode in modes for mode in self._values("push.default")[-1:])

    def _values(self, key: str) -> list[str]:
        return [setting[-1] for setting in self._settings if setting[0] == key]

    def _names_under(self, prefix: str) -> list[str]:
        return [ref.removeprefix(prefix) for ref in self._ask("for-each-ref", "--format=%(refname)", prefix)]

    def _ask(self, *arguments: str) -> list[str]:
        if self._git is None:
            return []
        try:
            return self._git.ask(*arguments).decode(errors="replace").splitlines()
        except GitError:  # then the line alone decides
            return []


def _mapped(branch: str, refspec: str) -> str:
    """Return the ref to which the refspec sends the branch, or nothing if it is not about that branch."""
    source, _, target = refspec.removeprefix("+").partition(":")
    target = target or source
    start, star, end = source.removeprefix(_HEADS).partition("*")
    if not star:
        return target if start == branch else ""
    if branch.startswith(start) and branch.endswith(end):
        return target.replace("*", branch.removeprefix(start).removesuffix(end))
    return ""
