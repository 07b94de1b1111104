"""The shapes of stored state. The event path imports this module for type checking only."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from dd_hooks.engine.compiled import Kind, Status
from dd_hooks.state.files import Stamp

SourceKind = Literal["project", "package", "included", "personal", "personal_everywhere"]
Author = Literal["person", "agent", "migration", "import", "unknown"]


class Settings(TypedDict):
    """What the hook needs of `.dd/config.json`."""

    delivery_limit: int
    guard: Literal["off", "checks", "traps"]
    auto_accept: bool
    capture: bool
    early: bool
    packages: list[str]
    include: list[str]


class Header(TypedDict):
    stamps: dict[str, Stamp | None]  # of the config, and of each folder that has or may get memories
    sources: list[tuple[SourceKind, str]]
    packages: list[str]  # the listed folders that have a store
    listing: bytes | None  # a checksum of every memory file's name and stamp
    settings: Settings
    tables: dict[str, int]  # a table's place in the file
    watching: bytes  # a checksum of the rules that watch files
    disputed: set[str]  # ids of live memories that share a topic
    overridden: set[str]  # ids of live memories whose topic another store has won
    copies: set[str]  # files whose id another file has
    problems: list[str]
    warnings: list[str]
    candidates: int


class Summary(TypedDict):
    """Enough of a memory to list it and to search for it."""

    file: str  # its path
    source: SourceKind
    overridden: bool
    id: str
    topic: str
    title: str
    body: str
    kind: Kind
    status: Status
    author: Author
    replaces: str | None
    updated: str
    triggers: str  # every entry of every clause
    grounds: str  # why it is not derivable, its evidence, what its check says, and the like
    has_check: bool
    is_learned: bool
    justified: bool  # it has a not_derivable


class Entry(NamedTuple):
    """What is known of one memory file; stored as a plain tuple."""

    stamp: Stamp | None
    summary: Summary | None = None  # None for a file that was left out
    problems: Sequence[str] = ()
    warnings: Sequence[str] = ()
    keys: Sequence[tuple[str, str]] = ()
    watched: Sequence[str] = ()  # folders and files whose changes matter; "" is the whole project
    needs: str = ""  # a later release, without which it or its check is left out
    rule: bytes = b""  # sealed; empty unless live


class MemoryUsage(TypedDict):
    counts: dict[str, int]
    characters: int
    last_used: float


class Usage(TypedDict):
    sessions: list[float]  # when each started
    memories: dict[str, MemoryUsage]
