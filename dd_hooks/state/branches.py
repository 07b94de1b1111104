"""Where a checkout stands, read from git's own files so that no process is started."""

from __future__ import annotations

import os

from dd_hooks.engine.native import checksum
from dd_hooks.state.files import last_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.state.project import Checkout, Project

_HEADS = "refs/heads/"
_IN_REFTABLES = ".invalid"  # what HEAD's file names when the real one is kept in a table
_SECONDS_FOR_GIT = 3
_LONGEST = 1 << 20


def current_branch(project: Project, env: Mapping[str, str]) -> str:
    """During a rebase, the branch being rebased. Empty for any other detached HEAD."""
    if project.checkout is None:
        return ""
    for name in ("rebase-merge/head-name", "rebase-apply/head-name", "HEAD"):
        _, is_branch, branch = _text(project.checkout.git_dir, name).partition(_HEADS)
        if is_branch:
            return _ask_git(project, env) if branch == _IN_REFTABLES else branch
    return ""


def _ask_git(project: Project, env: Mapping[str, str]) -> str:
    from dd_hooks.state.git import Git, GitError

    try:
        return Git(project, env, _SECONDS_FOR_GIT).line("branch", "--show-current")
    except GitError:
        return ""


def previous_branch(checkout: Checkout) -> str | None:
    """What `git switch -` would check out, if the reflog says."""
    _, found, rest = _text(checkout.git_dir, "logs/HEAD").rpartition("\tcheckout: moving from ")
    return rest.partition(" ")[0] if found else None


def has_branch(checkout: Checkout, name: str) -> bool:
    if os.path.isfile(os.path.join(checkout.common_dir, _HEADS, name)):
        return True
    return f" {_HEADS}{name}\n" in _text(checkout.common_dir, "packed-refs") + "\n"


def remote_names(checkout: Checkout) -> list[str]:
    return [rest.partition('"')[0] for rest in _text(checkout.common_dir, "config").split('[remote "')[1:]]


def movement_marks(checkout: Checkout) -> tuple[str, str]:
    """One value that changes whenever HEAD moves, and one that does when the stash grows or shrinks."""
    tables = _text(checkout.git_dir, "reftable/tables.list")
    head = _text(checkout.git_dir, "HEAD") + _log_mark(checkout.git_dir, "logs/HEAD")
    return head + tables, _log_mark(checkout.common_dir, "logs/refs/stash") + tables


def remote_repositories(checkout: Checkout) -> set[tuple[str, ...]]:
    """The owner and name in each remote's address."""
    settings = (line.partition("=") for line in _text(checkout.common_dir, "config").splitlines())
    return {owner_and_name(value) for key, _, value in settings if key.strip().lower() in ("url", "pushurl")}


def owner_and_name(address: str) -> tuple[str, ...]:
    path = address.strip().lower().rstrip("/").removesuffix(".git")
    return tuple(path.replace(":", "/").split("/")[-2:])


def _text(folder: str, name: str) -> str:
    return os.fsdecode(last_bytes(os.path.join(folder, name), _LONGEST)).strip()


def _log_mark(folder: str, name: str) -> str:
    """Its size and its end."""
    path = os.path.join(folder, name)
    return f"{os.path.getsize(path)} {checksum(last_bytes(path, 500)).hex()}" if os.path.isfile(path) else ""
