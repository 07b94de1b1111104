"""The versions of a file that the agent wrote, and which of them the file has now.

Work can leave a file and come back: by a stash, a checkout or a restore. It is known again by its content.
"""

from __future__ import annotations

import time

from dd_hooks.checks.files.change import FileChange
from dd_hooks.engine.native import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal, TypedDict

    Whereabouts = Literal["here", "replaced", "undone", "stashed", "other_branch"]

    class Work(TypedDict):
        """One version. At most one of a file's is here."""

        content: str  # its fingerprint
        origin: str  # that of the file before the agent's unsettled changes, of which this is the last
        added: set[int]  # marks of some lines in which it differs from that
        removed: set[int]
        written: int  # by the session's clock, so it also tells this version from others, in any worktree
        branch: str
        whereabouts: Whereabouts
        settled_by: Literal["", "run", "counterpart"]


NO_FILE = ""  # the path of a deed
_MOST_MARKS = 40


class Clock:
    """It orders a session's work and runs. The system's clock may give several of them the same time."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self._stored = stored  # which is held under the session's lock

    def tick(self) -> int:
        # It follows the system's time, by which other sessions' work and the person's runs are dated.
        now: int = max(self._stored.get("clock", 0) + 1, time.time_ns())
        self._stored["clock"] = now
        return now


class Movement:
    """What git has done to a worktree since it was last looked at."""

    def __init__(self, branch: str, *, moved_head: bool, changed_stash: bool) -> None:
        self.branch, self.changed_stash = branch, changed_stash
        self.happened = moved_head or changed_stash


def is_open(work: Work) -> bool:
    return work["whereabouts"] == "here" and not work["settled_by"]


def version_here(versions: list[Work]) -> Work | None:
    return next((work for work in versions if work["whereabouts"] == "here"), None)


def new_deed(words: str, written: int) -> Work:
    """What is owed for a step, or from the start. No file has it, so it is always here."""
    return new_version(None, FileChange(None, None, ()), "", words, "", written)


def new_version(
    former: Work | None, change: FileChange, base: str, content: str, branch: str, written: int
) -> Work:
    """`former` is the version that it replaces, and `base` the file's fingerprint before the change."""
    added, removed = _marks_of(change)
    if former and is_open(former):
        base = former["origin"]
        added, removed = (
            (former["added"] - removed) | (added - former["removed"]),
            (former["removed"] - added) | (removed - former["added"]),
        )
    return {
        "content": content,
        "origin": base,
        "added": set(sorted(added)[:_MOST_MARKS]),
        "removed": set(sorted(removed)[:_MOST_MARKS]),
        "written": written,
        "branch": branch,
        "whereabouts": "here",
        "settled_by": "",
    }


def locate(versions: list[Work], content: str, read: Callable[[], str | None], movement: Movement) -> None:
    """Set the whereabouts of each, given the file as it is now."""
    former = version_here(versions)
    found = next((work for work in reversed(versions) if work["content"] == content), None)
    if found is None and all(work["origin"] != content for work in versions):
        found = _recognised(versions, former, read, movement)
    if former and former is not found:
        former["whereabouts"] = _where_it_went(former, movement)
    if found:
        found["whereabouts"], found["branch"] = "here", movement.branch


def _recognised(
    versions: list[Work], former: Work | None, read: Callable[[], str | None], movement: Movement
) -> Work | None:
    """The version that a file has, though others have changed it too."""
    away = [work for work in reversed(versions) if work["whereabouts"] not in ("here", "replaced")]
    if not (away or movement.happened):
        return former
    marks = _marks(_lines(read()))
    back = next((work for work in away if _is_back(work, marks, movement)), None)
    if back and (former is None or back["written"] > former["written"]):
        return back
    # A person who rewrites the agent's lines has not tested them. Only git, or a restore, takes work away.
    if former is None or (movement.happened and not _has_stayed(former, marks, movement)):
        return back
    return former


def _has_stayed(work: Work, marks: set[int], movement: Movement) -> bool:
    """Another branch may well have a line or two of it by chance."""
    if work["added"] and movement.branch != work["branch"]:
        return len(work["added"] & marks) > len(work["added"]) / 2
    return _has_left_a_trace(work, marks)


def is_traceable_in(work: Work, text: str | None) -> bool:
    return _has_left_a_trace(work, _marks(_lines(text)))


def _where_it_went(work: Work, movement: Movement) -> Whereabouts:
    if movement.branch != work["branch"]:
        return "other_branch"
    return "stashed" if movement.changed_stash else "undone"


def _has_left_a_trace(work: Work, marks: set[int]) -> bool:
    if work["added"]:
        return bool(work["added"] & marks)
    return bool(work["removed"]) and not work["removed"] & marks


def _is_back(work: Work, marks: set[int], movement: Movement) -> bool:
    if work["added"]:
        return work["added"] <= marks
    # Anyone's rewrite would lack the removed lines too.
    return bool(work["removed"]) and movement.happened and not work["removed"] & marks


def _marks_of(change: FileChange) -> tuple[set[int], set[int]]:
    """The marks of the lines that it added, and of those that it removed."""
    old = _lines(change.before)
    new = _lines(change.after)
    return _marks(new - old), _marks(old - new)


def _lines(text: str | None) -> set[str]:
    without_blanks = (text or "").replace(" ", "").replace("\t", "").replace("\r", "")
    return set(without_blanks.split("\n")) - {""}


def _marks(lines: set[str]) -> set[int]:
    return {int.from_bytes(checksum(line.encode(errors="replace"))[:4]) for line in lines}
