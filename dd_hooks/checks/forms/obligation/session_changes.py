"""Which files differ from the commit on which a session started, other than by a pull or a merge."""

from __future__ import annotations

from dd_hooks.state.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.git import Git


def starting_point(git: Git) -> tuple[str, int]:
    """The current commit, or the empty tree; and the length of the reflog."""
    try:
        return git.line("rev-parse", "--verify", "HEAD"), git.reflog_length()
    except GitError:
        return git.empty_tree(), 0


def changed_since(git: Git, start: str, reflog_length: int) -> list[str]:
    status = git.status(["."])
    untracked = set(git.untracked())
    own = set(status.changed)
    if status.head and status.head != start:
        own.update(_committed_here(git, start, reflog_length))
    for commit in (start, *git.commits(["MERGE_HEAD", *git.head_of_rebase()])):
        differing = git.fields("diff", "-z", "--name-only", "--relative", "--no-renames", commit, "--")
        own &= untracked.union(differing)
    return sorted(own)


def _committed_here(git: Git, start: str, reflog_length: int) -> list[str]:
    length = git.reflog_length()
    if length == 0:  # git keeps no reflog here
        commits = ["--first-parent", f"{start}..HEAD"]
    else:
        moves = [entry.split("\n", 2) for entry in git.reflog(max(0, length - reflog_length))]
        own = [commit for commit, _, reason in moves if reason.startswith("commit")]
        commits = ["--no-walk", *own] if own else []
    options = ("-z", "--no-merges", "--format=", "--name-only", "--relative", "--no-renames")
    return git.fields("log", *options, *commits, "--") if commits else []
