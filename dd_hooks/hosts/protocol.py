"""What a host's `transcripts.py` must provide. The event path imports this module for type checking only."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, Protocol

from dd_hooks.hosts.entries import Entry

Fields = Mapping[str, object]


@dataclass
class Heading:
    """What a transcript says of itself. Its reader may put that right as it reads on."""

    conversation: str  # a subagent's is its parent's; empty if unknown
    cwd: str
    agent: str = ""  # empty for the main agent
    commit: str = ""  # the one that was checked out, if the host records that
    remote: str = ""  # the address of the repository, likewise
    cwd_hash: str = ""  # the SHA-256 of `cwd`, where a host records only that


@dataclass(frozen=True)
class Transcript:
    """Lines of JSON, wherever they are kept."""

    location: str
    name: str
    size: int
    changed: float  # when it last did
    open: Callable[[], IO[bytes]]
    file: Path | None = None  # the one that holds it
    cwd: str = ""  # for one that does not say, if the place where it is kept does


class Transcripts(Protocol):
    def of_projects(self, roots: list[str], env: Mapping[str, str]) -> list[Transcript]:
        """Those that may have been made in these folders, with their subagents'."""

    def beside(self, path: Path) -> list[Path]:
        """The files of this one's subagents, if it is this host's."""

    def heading(self, line: Fields, file: Path | None) -> Heading | None:
        """None for a line that says nothing of that, or that is another host's."""

    def entries(self, lines: Iterable[Fields], heading: Heading) -> Iterator[Entry]:
        """A line may hold anything, and one of an unknown type is passed over."""


def in_files(paths: Iterable[Path]) -> list[Transcript]:
    """Without what is no plain file, or has just gone."""
    found = []
    for path in sorted(set(paths)):
        try:
            status = path.stat()
        except OSError:
            continue
        if path.is_file():
            name = path.name.removesuffix(".zst")
            found.append(
                Transcript(str(path), name, status.st_size, status.st_mtime, partial(_open, path), path)
            )
    return found


def _open(path: Path) -> IO[bytes]:
    if path.suffix != ".zst":
        return path.open("rb")
    return io.BufferedReader(_Decompressed(path))


class _Decompressed(io.RawIOBase):
    """Damage is an OSError, as in any other file."""

    def __init__(self, path: Path) -> None:
        import zstandard

        self._file, self._damage = zstandard.open(path, "rb"), zstandard.ZstdError

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._file.readinto(buffer))
        except self._damage as error:
            raise OSError(f"it is damaged ({error})") from None

    def close(self) -> None:
        self._file.close()
        super().close()
