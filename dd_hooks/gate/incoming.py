"""What an unfinished merge, pick or revert brings, which is not the work of whoever commits it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dd_hooks.engine.text import decode
from dd_hooks.state.git import NO_COMMIT, Git, GitError
from dd_hooks.state.project import Checkout


@dataclass
class Incoming:
    """The difference from `base` to `commit` is being applied."""

    base: str
    commit: str
    is_merge: bool = False


def incoming_changes(git: Git, checkout: Checkout, env: Mapping[str, str]) -> list[Incoming]:
    listed = Path(checkout.git_dir, "MERGE_HEAD")  # it has several lines in an octopus merge
    heads = listed.read_text().split() if listed.is_file() else []
    # Git runs the pre-merge-commit hook before it writes that file.
    heads += [name.removeprefix("GITHEAD_") for name in env if name.startswith("GITHEAD_")]
    incoming = [Incoming(_fork_point(git, head), head, is_merge=True) for head in git.commits(heads)]
    picked = set(git.commits(["CHERRY_PICK_HEAD", *git.head_of_rebase()])).difference(git.commits(["HEAD"]))
    incoming += [Incoming(f"{commit}^", commit) for commit in picked]
    return incoming + [Incoming(commit, f"{commit}^") for commit in git.commits(["REVERT_HEAD"])]


def _fork_point(git: Git, commit: str) -> str:
    try:
        return git.line("merge-base", "HEAD", commit)
    except GitError:  # the histories are unrelated
        return NO_COMMIT


def brought_texts(
    git: Git, incoming: list[Incoming], paths: list[str]
) -> dict[str, list[tuple[str | None, str | None]]]:
    """For each path, its text before and after each incoming change."""
    brought: dict[str, list[tuple[str | None, str | None]]] = {path: [] for path in paths}
    for each in incoming:
        names = _former_names(git, each.base)
        theirs = {path: names.get(path, path) for path in paths}
        contents = git.contents([(at, name) for at in (each.base, each.commit) for name in theirs.values()])
        for path, name in theirs.items():
            brought[path].append(
                (decode(contents.get((each.base, name))), decode(contents.get((each.commit, name))))
            )
    return brought


def paths_brought(git: Git, incoming: Incoming) -> list[str]:
    return git.changed_between(incoming.base if git.commits([incoming.base]) else None, incoming.commit)


def _former_names(git: Git, base: str) -> dict[str, str]:
    """Git applies their change to a file that this branch has renamed."""
    if not git.commits([base]):
        return {}
    return {new: old for old, new in git.renames("diff-tree", "-r", base, "HEAD")}
