"""Asking git how files stood before a command, and what it brought in during it."""

from __future__ import annotations

from dd_hooks.engine.violations import decode
from dd_hooks.hook.survey import MOST_FILES, TooMany, git_of
from dd_hooks.state import arrivals
from dd_hooks.state.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.blame import Change
    from dd_hooks.hook.visit import Visit
    from dd_hooks.state.shapes import Snapshot


def committed_versions(
    visit: Visit, snapshot: Snapshot, head: str | None, listed: list[str]
) -> tuple[dict[str, str | None], set[str]]:
    """Of the files that were clean before the command and may not be now: their texts, and the new ones."""
    git, old_head = git_of(visit), snapshot["head"]
    if head != old_head:
        listed = listed + list(filter(visit.index.watches, git.changed_between(old_head, head)))
    paths = set(listed) - snapshot["versions"].keys() - snapshot["unknown"]
    if len(paths) > MOST_FILES:
        raise TooMany
    contents = git.contents([(old_head, path) for path in paths]) if old_head else {}
    texts = {path: decode(content) for (_, path), content in contents.items() if content is not None}
    return texts, paths - {path for _, path in contents}


def removed_elsewhere(visit: Visit, snapshot: Snapshot) -> dict[str, str]:
    """Unwatched files that are gone: a new file may be one of them, renamed."""
    if not snapshot["head"]:
        return {}
    git = git_of(visit)
    try:
        gone = [path for path in git.deleted_since(snapshot["head"]) if not visit.index.watches(path)]
        contents = git.contents([(snapshot["head"], path) for path in gone[:MOST_FILES]])
    except GitError as error:
        visit.fault(f"renames could not be followed, because {error}.")
        return {}
    return {path: text for (_, path), content in contents.items() if (text := decode(content))}


def note_arrivals(visit: Visit, snapshot: Snapshot, head: str | None, changes: dict[str, Change]) -> None:
    """Record on each change what git brought, and drop the changes that are nothing else."""
    checkout, brings = visit.project.checkout, snapshot["brings"]
    if checkout is None:
        return
    moves = arrivals.moves_by_others(checkout, snapshot["reflog_size"])
    if moves is None:
        own = head == snapshot["head"] or (snapshot["commits"] and brings is None)
        moves = [] if own or head is None else [(snapshot["head"] or "0" * 40, head)]
    named = arrivals.named_sources(brings)
    if snapshot["commits"]:  # a branch's name may by now hold the agent's own work
        named = [snapshot["head"]] if named and snapshot["head"] else []
    stashes = arrivals.stashes(checkout)
    applied = [s for s in snapshot["stashes"] if s not in stashes or "git stash" in (brings or ())]
    sources = [*named, *arrivals.stash_sources(applied), *arrivals.being_merged(checkout)]
    put_aside = arrivals.stash_sources([s for s in stashes if s not in snapshot["stashes"]])
    revisions = {
        *sources,
        *put_aside,
        *([head] if head and put_aside else []),
        *(commit for move in moves for commit in move),
    }
    try:
        contents = git_of(visit).contents([(revision, path) for revision in revisions for path in changes])
    except GitError as error:
        visit.fault(f"a command's changes were not checked, because {error}.")
        changes.clear()
        return
    for path, change in list(changes.items()):
        text = {revision: decode(contents.get((revision, path))) for revision in revisions}
        pairs = [(text[old], text[new]) for old, new in moves]
        pairs += [(change.before, text[source]) for source in sources if text[source] is not None]
        change.arrivals = [(old, new) for old, new in dict.fromkeys(pairs) if old != new]
        was_stashed = any(text[s] == change.before for s in put_aside) and change.after == text.get(
            head or ""
        )
        if was_stashed or (change.before, change.after) in change.arrivals:
            del changes[path]
