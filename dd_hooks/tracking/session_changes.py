"""Which files differ from the commit on which a session started, other than by a pull or a merge."""

from __future__ import annotations

from dd_hooks.state.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.git import Git


def starting_point(git: Git) -> tuple[str, int]:
    """The current commit, or the empty tree; and the length of the reflog."""
    try:
        return git.ask("rev-parse", "--verify", "HEAD").decode().strip(), _reflog_length(git)
    except GitError:
        return git.ask("hash-object", "-t", "tree", "--stdin").decode().strip(), 0


def changed_since(git: Git, start: str, reflog_length: int) -> list[str]:
    status = git.status(["."])
    untracked = set(git.fields("ls-files", "-z", "--others", "--exclude-standard"))
    own = set(status.changed)
    if status.head and status.head != start:
        own.update(_committed_here(git, start, reflog_length))
    for commit in (start, *git.commits(["MERGE_HEAD", "REBASE_HEAD"])):
        own &= untracked.union(
            git.fields("diff", "-z", "--name-only", "--relative", "--no-renames", commit, "--")
        )
    return sorted(own)


def _reflog_length(git: Git) -> int:
    return int(git.ask("rev-list", "--walk-reflogs", "--count", "HEAD"))


def _committed_here(git: Git, start: str, reflog_length: int) -> list[str]:
    length = _reflog_length(git)
    if length == 0:  # git keeps no reflog here
        commits = ["--first-parent", f"{start}..HEAD"]
    else:
        moves = git.fields(
            "log", "-z", "--walk-reflogs", f"-{max(0, length - reflog_length)}", "--format=%H %gs"
        )
        own = [
            commit
            for commit, _, reason in (move.partition(" ") for move in moves)
            if reason.startswith("commit")
        ]
        commits = ["--no-walk", *own] if own else []
    options = ("-z", "--no-merges", "--format=", "--name-only", "--relative", "--no-renames")
    return git.fields("log", *options, *commits, "--") if commits else []
