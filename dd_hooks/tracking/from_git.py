"""Asking git how files stood before a command, and what it brought in during it."""

from __future__ import annotations

from dd_hooks.checks.files.tree import ABSENT, fingerprint
from dd_hooks.engine.text import decode
from dd_hooks.state.files import Unchecked, checkable_text
from dd_hooks.state.git import NO_COMMIT, GitError
from dd_hooks.tracking import git_moves
from dd_hooks.tracking.listing import MOST_FILES, Listing, TooMany, submodule_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.files.change import FileChange
    from dd_hooks.state.git import Git
    from dd_hooks.tracking.shapes import Snapshot
    from dd_hooks.tracking.workspace import Workspace


def newly_changed(workspace: Workspace, snapshot: Snapshot, listing: Listing) -> set[str]:
    """The files that were clean before the command, and may not be now."""
    old_head, listed = snapshot["head"], listing.watched
    if listing.head != old_head:
        between = workspace.git.changed_between(old_head, listing.head)
        listed = listed + list(filter(workspace.index.watches, between))
    return set(listed) - snapshot["versions"].keys() - snapshot["marks"].keys() - snapshot["unknown"]


def committed_versions(
    workspace: Workspace, snapshot: Snapshot, listing: Listing, paths: set[str]
) -> tuple[dict[str, str | None], set[str]]:
    """Their texts before the command, and the new ones."""
    git, old_head, paths = workspace.git, snapshot["head"], set(paths)
    if len(paths) > MOST_FILES:
        raise TooMany
    contents: dict[str, bytes | None] = {}
    outer = set(paths)
    for folder, commit in listing.submodules.items():
        inner = {path for path in paths if path.startswith(folder)}
        outer -= inner
        if commit is None or commit != snapshot["submodules"].get(folder):  # git moved it, and much with it
            paths -= inner
        elif inner:
            found = submodule_git(workspace, folder).contents(
                [(commit, path[len(folder) :]) for path in inner]
            )
            contents |= {folder + path: content for (_, path), content in found.items()}
    found = git.contents([(old_head, path) for path in outer]) if old_head else {}
    contents |= {path: content for (_, path), content in found.items()}
    texts = {}
    for path, content in contents.items():
        try:
            if content is not None:
                texts[path] = checkable_text(content)
        except Unchecked as error:
            workspace.note_unchecked(path, error)
    return texts, paths - contents.keys()


def removed_elsewhere(workspace: Workspace, snapshot: Snapshot) -> dict[str, str]:
    """Unwatched files that are gone: a new file may be one of them, renamed."""
    if not snapshot["head"]:
        return {}
    git = workspace.git
    try:
        gone = [path for path in git.deleted_since(snapshot["head"]) if not workspace.index.watches(path)]
        contents = git.contents([(snapshot["head"], path) for path in gone[:MOST_FILES]])
    except GitError as error:
        workspace.person.fault(f"renames could not be followed, because {error}.")
        return {}
    return {path: text for (_, path), content in contents.items() if (text := decode(content))}


def note_what_git_brought(
    workspace: Workspace, snapshot: Snapshot, head: str | None, changes: dict[str, FileChange]
) -> None:
    """Record on each change what git brought, and drop the changes that are nothing else."""
    git = workspace.git
    try:
        reflog = git_moves.head_moves(git, snapshot["reflog"], snapshot["head"]) if head else []
        moves = git_moves.moves_by_others(reflog) if reflog else _guessed_moves(snapshot, head)
        stashes, applies_stash = git_moves.stashes(git), "git stash" in (snapshot["git_sources"] or ())
        applied = [stash for stash in snapshot["stashes"] if applies_stash or stash not in stashes]
        put_aside = git_moves.stash_sources([stash for stash in stashes if stash not in snapshot["stashes"]])
        sources = _named_sources(git, snapshot, git_moves.since_first_commit(reflog) | {head or ""})
        sources += [*git_moves.stash_sources(applied), *git_moves.being_merged(git)]
        revisions = {*sources, *put_aside, *(commit for move in moves for commit in move)}
        revisions.update([head] if head and put_aside else [])
        for path in _textless_from_git(workspace, snapshot["head"] or NO_COMMIT, changes, moves, sources):
            del changes[path]
        contents = git.contents([(revision, path) for revision in revisions for path in changes])
    except GitError as error:
        workspace.person.fault(f"a command's changes were not checked, because {error}.")
        changes.clear()
        return
    for path, change in list(changes.items()):
        text = {revision: decode(contents.get((revision, path))) for revision in revisions}
        pairs = [(text[old], text[new]) for old, new in moves]
        pairs += [(change.before, text[source]) for source in sources if text[source] is not None]
        change.from_git = [(old, new) for old, new in dict.fromkeys(pairs) if old != new]
        is_reset = change.after == text.get(head or "")
        was_stashed = is_reset and any(text[stash] == change.before for stash in put_aside)
        if was_stashed or (change.before, change.after) in change.from_git:
            del changes[path]


def _textless_from_git(
    workspace: Workspace,
    old_head: str,
    changes: dict[str, FileChange],
    moves: list[tuple[str, str]],
    sources: list[str],
) -> set[str]:
    """The binary or deleted files that are git's doing. They have no lines by which to tell."""
    paths = [path for path, change in changes.items() if change.after is None and not change.is_named]
    if not (paths and (moves or sources)):
        return set()
    commits = workspace.git.commits(sources)
    revisions = {old_head, *commits, *(f"{commit}^" for commit in commits)}.union(*moves)
    contents = workspace.git.contents([(revision, path) for revision in revisions for path in paths])
    found = set()
    for path in paths:
        # An absent file must differ from one whose content is not at hand, as with LFS.
        held = {revision: contents.get((revision, path), ABSENT) for revision in revisions}
        now = workspace.tree.fingerprint(workspace.project.root, path)
        if now == ABSENT:
            removers = [commit for commit in commits if held[commit] == ABSENT != held[f"{commit}^"]]
            is_from_a_source = bool(removers) or held[old_head] == ABSENT
        else:
            is_from_a_source = any(fingerprint(held[commit]) == now for commit in commits)
        if is_from_a_source or any(held[old] != held[new] for old, new in moves):
            found.add(path)
    return found


def _guessed_moves(snapshot: Snapshot, head: str | None) -> list[tuple[str, str]]:
    """Without a reflog, a move is the agent's own only if its command did nothing but commit."""
    own = head == snapshot["head"] or (snapshot["commits"] and snapshot["git_sources"] is None)
    return [] if own or head is None else [(snapshot["head"] or NO_COMMIT, head)]


def _named_sources(git: Git, snapshot: Snapshot, own_commits: set[str]) -> list[str]:
    """After a commit, a branch that the command names may hold the agent's own work."""
    named = git_moves.named_sources(snapshot["git_sources"], snapshot["head"])
    if not (named and snapshot["commits"]):
        return named
    return [
        commit for commit in git.commits(named) if commit == snapshot["head"] or commit not in own_commits
    ]
