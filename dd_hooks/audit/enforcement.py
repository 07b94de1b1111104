"""When a rule was enforced. Time under `watch` is not, since the agent heard nothing then."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dd_hooks.history.sources import in_utc
from dd_hooks.memory.enforcing import Switch, archived_while_enforced, is_enforced, switches_of
from dd_hooks.memory.format.schema import LIVE, Memory
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store
from dd_hooks.state.git import Git, GitError, GitTooSlow

_WAS_LIVE = (*LIVE, "superseded")
_WATCH = '"enforce": *"watch"'
_SECONDS_FOR_GIT = 600  # it walks every commit


def went_live(memory: Memory) -> str | None:
    """None if it never did, as a rejected candidate; empty if it does not say when."""
    if accepted := in_utc(memory.first_accepted):
        return accepted
    if memory.status in _WAS_LIVE or memory.archive_note.get("from") in _WAS_LIVE:
        return in_utc(memory.created)
    return None


class _Commit(NamedTuple):
    switch: Switch
    added_text: str  # of the memory's file


class Timelines:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, once_live: list[MemoryFile]) -> list[Switch]:
        """Each time that a rule, or one in its place, began or ceased to be enforced, oldest first."""
        timeline = []
        for loaded in once_live:
            since = went_live(loaded.memory) or ""
            switches = self._switches(loaded, since)
            at_first = not switches[0].enforced if switches else is_enforced(loaded.memory)
            timeline += [Switch(at=since, enforced=at_first), *switches]
        timeline += _ends(once_live)
        dated = [switch for switch in timeline if switch.at]
        return sorted(dated or timeline, key=lambda switch: switch.at)

    def _switches(self, loaded: MemoryFile, since: str) -> list[Switch]:
        """A switch that was made by hand, or by an earlier release, is known only to git."""
        notes = switches_of(loaded.memory)
        noted = [Switch(at=in_utc(each.at), enforced=each.enforced) for each in notes]
        commits = [each for each in self._committed.get(loaded.path, []) if each.switch.at > since]
        committed = [commit.switch for commit in commits if not _is_noted(commit, notes)]
        switches: list[Switch] = []
        for switch in sorted(noted + committed, key=lambda each: each.at):
            if not switches or switches[-1].enforced != switch.enforced:
                switches.append(switch)
        return switches

    @cached_property
    def _committed(self) -> dict[str, list[_Commit]]:
        """For each memory's file, the commits that put `"enforce": "watch"` in or took it out."""
        project = self._store.project
        folders = [source.folder for source in self._store.sources() if source.kind in ("project", "package")]
        picking = ("--reverse", "--diff-filter=M", "--pickaxe-regex", f"-S{_WATCH}")
        showing = ("--format=%x00%aI", "-U0", "--relative", "--no-prefix", "--no-color", "--no-ext-diff")
        git = Git(project, project.home.env, _SECONDS_FOR_GIT)
        try:
            log = git.ask("-c", "core.quotePath=false", "log", *picking, *showing, "--", *folders)
        except GitTooSlow:
            raise
        except GitError:  # there may be no repository, or no commit
            return {}
        committed = defaultdict(list)
        for commit in os.fsdecode(log).split("\0")[1:]:
            time, *diffs = commit.split("\ndiff --git ")
            for diff in diffs:
                path = re.search(r"\n\+\+\+ ([^\t\n]*)", diff)
                was_candidate = re.search(r'\n-\s*"status": *"candidate"', diff)
                if path and not was_candidate:
                    added = "".join(re.findall(r"\n\+.*", diff))
                    switch = Switch(at=in_utc(time.strip()), enforced=not re.search(_WATCH, added))
                    committed[path[1]].append(_Commit(switch, added))
        return committed


def _is_noted(commit: _Commit, notes: list[Switch]) -> bool:
    """The note has the true time. A revert takes it out of the file, and then the commit must stand in."""
    return any(note.enforced == commit.switch.enforced and note.at in commit.added_text for note in notes)


def _ends(once_live: list[MemoryFile]) -> Iterator[Switch]:
    """Archiving a rule ends nothing if another was live on its topic, as after a merge."""
    memories = [loaded.memory for loaded in once_live]
    for memory in memories:
        archived = in_utc(archived_while_enforced(memory))
        if archived and not any(_was_live_at(archived, other, memories) for other in memories):
            yield Switch(at=archived, enforced=False)


def _was_live_at(time: str, memory: Memory, relatives: list[Memory]) -> bool:
    if (went_live(memory) or "") > time:
        return False
    if memory.live:
        return True
    if memory.status == "archived":
        return in_utc(archived_while_enforced(memory)) > time
    successors = [went_live(other) or "" for other in relatives if other.replaces == memory.id]
    if not successors:  # `replaces` names only one of several that were superseded together
        starts = [went_live(other) or "" for other in relatives]
        successors = [since for since in starts if since > (went_live(memory) or "")]
    return all(since > time for since in successors)
