"""The shapes of stored state. The event path imports this module for type checking only."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from dd_hooks.state.files import Stamp

Author = Literal["person", "agent", "migration", "import", "unknown"]


class Settings(TypedDict):
    """What the hook needs of `.dd/config.json`."""

    delivery_limit: int
    guard: str
    auto_accept: bool
    capture: bool


class Header(TypedDict):
    folder_stamp: Stamp | None
    config_stamp: Stamp | None
    listing: bytes | None  # a checksum of every memory file's name and stamp
    settings: Settings
    tables: dict[str, int]  # a table's place in the file
    disputed: set[str]  # ids of live memories that share a topic
    copies: set[str]  # files whose id another file has
    problems: list[str]
    warnings: list[str]
    candidates: int


class Summary(TypedDict):
    """Enough of a memory to list it and to search for it."""

    file: str
    id: str
    topic: str
    title: str
    body: str
    kind: str
    status: str
    author: Author
    replaces: str | None
    updated: str
    triggers: str  # every entry of every clause
    has_check: bool
    justified: bool  # it has a not_derivable


class Entry(NamedTuple):
    """What is known of one memory file; stored as a plain tuple."""

    stamp: Stamp | None
    summary: Summary | None = None  # None for a file that was left out
    problems: Sequence[str] = ()
    warnings: Sequence[str] = ()
    keys: Sequence[tuple[str, str]] = ()
    watched: Sequence[str] = ()  # folders and files whose changes matter; "" is the whole project
    rule: bytes = b""  # sealed; empty unless live


class Epoch(TypedDict):
    """What an agent has been told since its context was last emptied."""

    delivered: dict[str, str]  # id and revision
    waiting: list[str]  # ids of memories that did not fit
    heard: dict[str, int]  # reports per file, or per check and command
    paused: dict[str, bool]  # calls, and whether each has been repeated since
    asked_for_lesson: bool


class Record(TypedDict):
    epoch: Epoch
    told: dict[str, list[str]]  # per file and check: digests of the lines reported in this turn
    seen: dict[str, tuple[float, dict[str, int]]]  # per recent event: when, and how often per registration
    unsent: str  # context that waits for an event on which the host can carry it
    failures: dict[str, int]  # per command, in this turn
    lesson: str  # the sign of a lesson seen in this turn
    change: str  # the SDD change in hand


# Versions of a file are named by digest; None is an absent or binary file.
Step = tuple[str | None, str | None, tuple[str, ...], list[tuple[str | None, str | None]]]


class History(TypedDict):
    root: str
    path: str
    steps: list[Step]  # before, after, kinds of action, arrivals


class Snapshot(TypedDict):
    """The watched files just before a call."""

    started: int
    versions: dict[str, tuple[Stamp | None, str | None]]
    marks: dict[str, tuple[Stamp | None, bytes, set[int]]]  # of files not copied: checksum, and line marks
    unknown: set[str]  # too large or unreadable
    named: list[str]  # by the call itself
    written: list[str]  # those of them that it replaces whole
    silent: bool  # it is the retry of a paused call
    swept: bool  # every watched file was looked at; with git, one that is not in `versions` equalled `head`
    with_git: bool
    head: str | None
    reflog_size: int
    brings: list[str] | None  # the git commands that replace files, and their operands
    stashes: list[str]
    commits: bool


class OpenCall(TypedDict):
    """A call that may be changing files, as other agents see it."""

    started: int
    paths: list[str]
    sweeping: bool  # it may change files that it does not name
    background: str  # what names it in the notice of its end; empty in the foreground
