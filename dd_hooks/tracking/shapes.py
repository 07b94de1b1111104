"""What tracking stores. The event path imports this module for type checking only."""

from typing import TypedDict

from dd_hooks.state.files import Stamp


# Versions of a file are named by digest; None is an absent or binary file.
class FileStep(TypedDict):
    before: str | None
    after: str | None
    kinds: tuple[str, ...]
    from_git: list[tuple[str | None, str | None]]


class FileHistory(TypedDict):
    root: str
    path: str
    steps: list[FileStep]


class Snapshot(TypedDict):
    """The watched files just before a call."""

    started: int
    versions: dict[str, tuple[Stamp | None, str | None]]
    marks: dict[str, tuple[Stamp | None, bytes, set[int]]]  # of files not copied: checksum, and line marks
    unknown: set[str]  # too large or unreadable
    ignored: set[str]  # by a pattern of git's for files
    named: list[str]  # by the call itself
    written: list[str]  # those of them that it replaces whole
    scanned: bool  # every watched file was looked at; with git, one that is not in `versions` equalled `head`
    with_git: bool
    head: str | None
    reflog: list[str]  # its newest entries
    submodules: dict[str, str | None]  # the commit of each that has watched files
    watching: bytes  # which rules chose the files
    git_sources: list[str] | None  # the git commands that replace files, and their operands
    stashes: list[str]
    commits: bool


FolderContents = tuple[Stamp | None, bytes, list[str]]  # its stamp, a checksum of its names, its subfolders


class UntrackedSearch(TypedDict):
    """What git's last search for untracked files found, and what that depended on."""

    index: Stamp  # git's
    scope: list[str]
    untracked: list[str]
    ignored: list[str]
    rules: bytes  # a checksum of the ignore rules that decide those
    folders: dict[str, FolderContents]


class MonitoredLook(TypedDict):
    """Git's status as of a token of its file monitor, and what else that depended on."""

    token: str
    asked_at: int
    settings: Stamp | None  # of git's config
    index: Stamp | None  # git's
    tracked: bytes  # a checksum of the names in it
    scope: list[str]
    head: str | None
    changed: list[str]
    untracked: list[str]
    ignored: list[str]
    rules: bytes | None  # a checksum of the ignore rules that decide those two


class OpenCall(TypedDict):
    """A call that may be changing files, as other agents see it."""

    started: int
    paths: list[str]
    writes_unnamed: bool  # it may change files that it does not name
    background: str  # what names it in the notice of its end; empty in the foreground
