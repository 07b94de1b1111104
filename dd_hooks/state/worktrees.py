"""Where and when the project has had linked worktrees. Git forgets a removed one, so this is data."""

from __future__ import annotations

import os
import time

from dd_hooks.engine.native import dumps, loads
from dd_hooks.state.files import last_bytes, names_in, write_atomically
from dd_hooks.state.folder import data_folder
from dd_hooks.state.project import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from dd_hooks.state.project import Project

_FOLDER = "worktrees"
_VERSION = 1
_SECONDS_TO_WAIT = 1
_LONGEST_PATH = 4096


class Worktree:
    """One period in which a folder was a worktree of the project. Times are the file system's."""

    __slots__ = ("conversations", "last_seen", "since", "top", "until")

    def __init__(
        self,
        top: str,
        since: float,
        last_seen: float,
        until: float | None = None,
        conversations: Iterable[str] = (),
    ) -> None:
        self.top = top
        self.since = float(since)
        self.last_seen = float(last_seen)
        self.until = None if until is None else float(until)  # None while it is not known to have gone
        self.conversations = set(conversations)  # known to be its own, however late they go on

    def existed_at(self, moment: float) -> bool:
        return self.since <= moment and (self.until is None or moment <= self.until)

    def fields(self) -> dict[str, object]:
        fields = {name: getattr(self, name) for name in self.__slots__}
        return fields | {"conversations": sorted(self.conversations)}


class WorktreeRecord:
    """The worktrees on record, together with those that git has now."""

    def __init__(self, project: Project, env: Mapping[str, str]) -> None:
        self._checkout = project.checkout
        self._folder = data_folder(env) / _FOLDER
        self._name = f"{project.shared_name}.json"
        self.path = self._folder.file(self._name)
        self.problem = ""  # why the file cannot be read or written
        self.worktrees = self._read()
        self._look_at_git()

    def add_conversation(self, top: str, conversation: str) -> None:
        for worktree in self.worktrees:
            if worktree.top == top and worktree.until is None:
                worktree.conversations.add(conversation)

    def add_past_worktree(self, top: str, since: float) -> bool:
        """Put on record a worktree that was added at that time. The result says whether this is news."""
        at_that_path = [worktree for worktree in self.worktrees if worktree.top == top]
        if any(worktree.existed_at(since) for worktree in at_that_path):
            return False
        ends = [worktree.since for worktree in at_that_path if worktree.since > since]
        until = min(ends, default=_latest_end(top, since))
        self.worktrees.append(Worktree(top, since, since, until))
        return True

    def save(self) -> None:
        """What others have saved meanwhile is kept, and a file that cannot be read is left as it is."""
        if not self.worktrees or self.problem:
            return
        try:
            with self._folder.lock(".lock", _SECONDS_TO_WAIT):
                self._merge(self._read())
                if self.problem:
                    return
                content = {"version": _VERSION, "worktrees": [each.fields() for each in self.worktrees]}
                write_atomically(self.path, dumps(content).encode(), mode=0o600)
        except OSError as error:
            self.problem = f"it cannot be written ({error.strerror or error}); mend its folder"

    def _merge(self, saved: list[Worktree]) -> None:
        ours = {(worktree.top, worktree.since): worktree for worktree in self.worktrees}
        for theirs in saved:
            if worktree := ours.get((theirs.top, theirs.since)):
                worktree.conversations |= theirs.conversations
            else:
                self.worktrees.append(theirs)

    def _read(self) -> list[Worktree]:
        try:
            with open(self.path, encoding="utf-8-sig") as file:
                content = loads(file.read())
            if content["version"] != _VERSION:
                self.problem = "a later release wrote it; upgrade dd-hooks"
                return []
            worktrees = [Worktree(**fields) for fields in content["worktrees"]]
            if all(os.path.isabs(worktree.top) for worktree in worktrees):
                return worktrees
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.problem = f"it cannot be read ({error.strerror}); mend its permissions"
            return []
        except (ValueError, TypeError, KeyError):
            pass
        self.problem = "it is damaged; restore it or delete it"
        return []

    def _look_at_git(self) -> None:
        listed = _listed_by_git(self._checkout) if self._checkout else {}
        on_record = {(worktree.top, worktree.since) for worktree in self.worktrees}
        for top, since in listed.keys() - on_record:
            self.worktrees.append(Worktree(top, since, since))
        for worktree in self.worktrees:
            if listed.get((worktree.top, worktree.since)):
                worktree.last_seen = time.time()
                worktree.until = None  # its disk may have been away
            elif worktree.until is None:
                worktree.until = _latest_end(worktree.top, worktree.last_seen)


def note_session(project: Project, env: Mapping[str, str], session: str) -> str:
    """Bring the record up to date as a session starts. The result is a problem for the person, or empty."""
    if project.checkout is None or not project.home.path:  # a simulation has no home, and saves nothing
        return ""
    record = WorktreeRecord(project, env)
    record.add_conversation(project.checkout.top, session)
    record.save()
    if not record.problem:
        return ""
    return f"a removed worktree's conversations may leave the history. {record.path}: {record.problem}."


def other_checkouts(checkout: Checkout) -> list[Checkout]:
    """The repository's other working trees that are there now."""
    linked = [top for (top, _), is_there in _listed_by_git(checkout).items() if is_there]
    return [Checkout(top) for top in (checkout.main_top, *linked) if top != checkout.top]


def _listed_by_git(checkout: Checkout) -> dict[tuple[str, float], bool]:
    """The result says whether each is still there, by its top and the time at which it was added."""
    listed = {}
    registry = os.path.join(checkout.common_dir, "worktrees")
    for name in names_in(registry):
        folder = os.path.join(registry, name)
        pointer = os.fsdecode(last_bytes(os.path.join(folder, "gitdir"), _LONGEST_PATH)).strip()
        try:
            top = os.path.dirname(os.path.realpath(os.path.join(folder, pointer)))
            since = os.stat(os.path.join(folder, "commondir")).st_mtime
        except (OSError, ValueError):
            continue
        # Git goes on listing a worktree that was deleted by hand, whatever has taken its place.
        if pointer:
            listed[top, since] = Checkout(top).git_dir == os.path.realpath(folder)
    return listed


def _latest_end(top: str, last_seen: float) -> float:
    """A worktree had gone by the time of the oldest file that is in its place now."""
    times = [time.time()]
    for folder in (top, os.path.join(top, ".git")):
        try:
            times.append(os.lstat(folder).st_ctime)
            times += [os.lstat(os.path.join(folder, name)).st_ctime for name in names_in(folder)]
        except (OSError, ValueError):
            continue
    return max(last_seen, min(times))
