"""Tracing what git brought into the working tree during a command, from git's own files."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.project import Checkout

    Move = tuple[str, str, str]  # from, to, and git's reason

_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")
_MOST_SOURCES = 10


def _read(folder: str, name: str, offset: int = 0) -> list[str]:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            file.seek(offset)
            return [line for line in file.read().decode(errors="replace").split("\n") if line]
    except OSError:
        return []


def reflog_size(checkout: Checkout) -> int:
    try:
        return os.path.getsize(os.path.join(checkout.git_dir, "logs", "HEAD"))
    except OSError:
        return 0


def stashes(checkout: Checkout) -> list[str]:
    """The commits of the stash, newest first."""
    return [
        line.split()[1] for line in reversed(_read(checkout.common_dir, "logs/refs/stash")) if " " in line
    ][:_MOST_SOURCES]


def head_moves(checkout: Checkout, offset: int) -> list[Move]:
    """What the reflog has gained. It is empty too where git keeps none."""
    entries = [line for line in _read(checkout.git_dir, "logs/HEAD", offset) if line.count(" ") > 1]
    return [(line.split(" ")[0], line.split(" ")[1], line.partition("\t")[2]) for line in entries]


def moves_by_others(moves: list[Move]) -> list[tuple[str, str]]:
    """Stretches over which HEAD moved other than by a new commit.

    A run of moves is one stretch, so that a rebase brings the upstream's work and not the replayed commits.
    """
    stretches: list[tuple[str, str]] = []
    for old, new, reason in moves:
        if reason.startswith("commit (merge)"):  # the resolution is the committer's, the other side is not
            stretches.append((old, f"{new}^2"))
        elif not reason.startswith(("commit:", "commit (initial)", "commit (amend)")):
            stretches.append((stretches.pop()[0] if stretches and stretches[-1][1] == old else old, new))
    return [(old, new) for old, new in stretches if old != new]


def since_first_commit(moves: list[Move]) -> set[str]:
    """The commits that may hold what the command itself committed."""
    first = next((at for at, (_, _, reason) in enumerate(moves) if reason.startswith("commit")), len(moves))
    return {new for _, new, _ in moves[first:]}


def being_merged(checkout: Checkout) -> list[str]:
    """The commits of a merge, pick or rebase that has stopped on a conflict."""
    return [commit for name in _UNFINISHED for commit in _read(checkout.git_dir, name)]


def named_sources(brings: list[str] | None, head: str | None) -> list[str]:
    """The revisions that a command's git calls may take files from. `head` is where it started."""
    if brings is None:
        return []
    words = [word for word in brings if word and word.isprintable() and " " not in word][:_MOST_SOURCES]
    words = [
        head + word.removeprefix("HEAD") if head and word[:5] in ("HEAD", "HEAD~", "HEAD^") else word
        for word in ("HEAD", *words)
        if head or word != "HEAD"
    ]
    return [*words, *(f"{word}^" for word in words if "git revert" in brings)]


def stash_sources(commits: list[str]) -> list[str]:
    """A stash's third parent holds its untracked files."""
    return [commit + parent for commit in commits for parent in ("", "^3")]
