"""Copies of watched files, named by their digest.

A session holds each text once: an agent's copy is a hard link to the session's, so the file system counts who
still needs it. The texts of a call that changes many files go into one pack, as creating files is what costs.
"""

from __future__ import annotations

import os

from dd_hooks.engine.native import checksum
from dd_hooks.state.files import MIB
from dd_hooks.state.folder import seal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.folder import Folder

MOST_BYTES = 64 * MIB  # for one agent in one turn
FOLDER = "copies"
_MOST_UNPACKED, _LARGEST_PACKED = 50, MIB // 16


class Lost(Exception):
    """A copy has been deleted or damaged."""


class Copies:
    def __init__(self, agent_folder: Folder) -> None:
        self._own, self._shared = agent_folder / FOLDER, agent_folder.parent / FOLDER
        self._bytes: int | None = None
        self._packs: dict[str, list[str]] = {}

    def keep(self, text: str | None) -> str | None:
        """Store a version of a file, and give its name."""
        return None if text is None else self._store(text.encode("utf-8", "surrogatepass"))

    def keep_all(self, texts: list[str | None]) -> dict[str | None, str | None]:
        """The name of each. That of a packed one is `<pack>:<position>`."""
        small = [text for text in dict.fromkeys(texts) if text is not None and len(text) <= _LARGEST_PACKED]
        names: dict[str | None, str | None] = {}
        if len(small) > _MOST_UNPACKED:
            pack = self._store(seal(small))
            names = {text: f"{pack}:{at}" for at, text in enumerate(small)}
        return names | {text: self.keep(text) for text in set(texts) if text not in names}

    def _store(self, content: bytes) -> str:
        name = checksum(content).hex()
        if self._own.read(name) != content:
            if not (self._shared.read(name) == content and _link(self._shared, self._own, name)):
                self._own.write(name, content)
                _link(self._own, self._shared, name)
            if self._bytes is not None:
                self._bytes += len(content)
        return name

    def has_room(self) -> bool:
        if self._bytes is None:
            self._bytes = sum(os.path.getsize(self._own.file(name)) for name in self._own.names())
        return self._bytes < MOST_BYTES

    def names(self) -> set[str | None]:
        return {None, *self._own.names()}

    def text(self, name: str | None) -> str | None:
        if name is None:
            return None
        pack, is_packed, position = name.partition(":")
        if is_packed:
            if pack not in self._packs:
                self._packs[pack] = self._own.load(pack) or []
            if not self._packs[pack]:
                raise Lost
            return self._packs[pack][int(position)]
        content = self._own.read(name) or b""
        if checksum(content).hex() != name:
            self._own.remove(name)
            raise Lost
        return content.decode("utf-8", "surrogatepass")

    def drop(self, still_needed: set[str | None]) -> None:
        needed = {name.partition(":")[0] for name in still_needed if name}
        for name in set(self._own.names()) - needed:
            self._own.remove(name)
        for name in self._shared.names():
            try:
                if os.stat(self._shared.file(name)).st_nlink == 1:
                    self._shared.remove(name)
            except FileNotFoundError:  # another agent tidied first
                continue


def _link(source: Folder, target: Folder, name: str) -> bool:
    try:
        target.make()
        os.link(source.file(name), target.file(name))
    except OSError:
        return False
    return True
