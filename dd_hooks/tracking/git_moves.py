"""Tracing what git brought into the working tree during a command."""

from __future__ import annotations

from dd_hooks.state.git import NO_COMMIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.git import Git

    Move = tuple[str, str, str]  # from, to, and git's reason

_MOST_SOURCES = 10
_MARKING_MOVES, _MOST_MOVES = 3, 500


def newest_moves(git: Git) -> list[str]:
    """Enough of the reflog to find this place in it again."""
    return git.reflog(_MARKING_MOVES)


def stashes(git: Git) -> list[str]:
    """The commits of the stash, newest first."""
    options = ("--walk-reflogs", "--ignore-missing", f"-{_MOST_SOURCES}")
    return git.ask("rev-list", *options, "refs/stash", "--").decode().split()


def head_moves(git: Git, earlier: list[str], old_head: str | None) -> list[Move]:
    """What the reflog has gained since `earlier` were its newest. It is empty too where git keeps none."""
    entries = git.reflog(_MOST_MOVES)
    known = (at for at in range(len(entries)) if earlier and entries[at : at + len(earlier)] == earlier)
    moves, old = [], old_head or NO_COMMIT
    for entry in reversed(entries[: next(known, len(entries))]):
        new, _, reason = entry.split("\n", 2)
        moves.append((old, new, reason))
        old = new
    return moves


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


def being_merged(git: Git) -> list[str]:
    """The commits of a merge, pick or rebase that has stopped on a conflict."""
    return git.commits(["MERGE_HEAD", "CHERRY_PICK_HEAD", *git.head_of_rebase()])


def named_sources(git_sources: list[str] | None, head: str | None) -> list[str]:
    """The revisions that a command's git calls may take files from. `head` is where it started."""
    if git_sources is None:
        return []
    words = [word for word in git_sources if word and word.isprintable() and " " not in word][:_MOST_SOURCES]
    words = [
        head + word.removeprefix("HEAD") if head and word[:5] in ("HEAD", "HEAD~", "HEAD^") else word
        for word in ("HEAD", *words)
        if head or word != "HEAD"
    ]
    return [*words, *(f"{word}^" for word in words if "git revert" in git_sources)]


def stash_sources(commits: list[str]) -> list[str]:
    """A stash's third parent holds its untracked files."""
    return [commit + parent for commit in commits for parent in ("", "^3")]
