"""The state folder: private to the user, and safe to delete or damage at any moment."""

from __future__ import annotations

import marshal
import os
import sys
import time

from dd_hooks.engine.native import checksum
from dd_hooks.state.files import BINARY, discard, names_in, write_state
from dd_hooks.state.lock import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

SEAL_SIZE = 16
COUNTS = "counts"  # in the data folder
TREES = "trees"


class Damaged(Exception):
    """Stored bytes are not what was written."""


def user_folder(env: Mapping[str, str], xdg_name: str, xdg_default: str, purpose: str) -> str:
    home = env.get("HOME") or os.path.expanduser("~")
    if os.path.isabs(env.get(xdg_name, "")):
        return os.path.join(env[xdg_name], "dd-hooks")
    if sys.platform == "win32":
        return os.path.join(env.get("LOCALAPPDATA", home), "dd-hooks", purpose)
    return os.path.join(home, xdg_default, "dd-hooks")


def state_folder(env: Mapping[str, str]) -> Home:
    chosen = env.get("DD_HOOKS_HOME") or user_folder(env, "XDG_STATE_HOME", ".local/state", "state")
    return Home(os.path.abspath(os.path.expanduser(chosen)), env)


def data_folder(env: Mapping[str, str]) -> Folder:
    """What the user would miss: personal memories, private notes, old versions of artifacts, drafts."""
    chosen = env.get("DD_HOOKS_DATA") or user_folder(env, "XDG_DATA_HOME", ".local/share", "data")
    return Folder(os.path.abspath(os.path.expanduser(chosen)))


def personal_memories(env: Mapping[str, str]) -> Folder:
    return data_folder(env) / "memories"


def seal(value: Any) -> bytes:
    """Length, checksum and value: marshal must never be given bytes that it did not write."""
    data = marshal.dumps(value)
    return len(data).to_bytes(4) + checksum(data) + data


def unseal(sealed: bytes) -> Any:
    data = sealed[SEAL_SIZE:]
    if checksum(data) != sealed[4:SEAL_SIZE]:
        raise Damaged
    return marshal.loads(data)


class Folder:
    """A folder of state, made when first written to. What cannot be read counts as absent."""

    __slots__ = ("_parent", "path")

    def __init__(self, path: str, parent: Folder | None = None) -> None:
        self.path, self._parent = path, parent

    def __truediv__(self, name: str) -> Folder:
        return Folder(self.file(name), self)

    @property
    def parent(self) -> Folder:
        return self._parent or Folder(os.path.dirname(self.path))

    def file(self, name: str) -> str:
        return self.path + os.sep + name

    def names(self) -> list[str]:
        return names_in(self.path)

    def make(self) -> None:
        if os.path.isdir(self.path):
            return
        if self._parent is not None:
            self._parent.make()
            if os.path.lexists(self.path) and not os.path.isdir(self.path):
                discard(self.path)
        os.makedirs(self.path, 0o700, exist_ok=True)

    def open(self, name: str, flags: int) -> int:
        """A descriptor for a file, which is created if need be."""
        flags |= os.O_CREAT | BINARY | getattr(os, "O_NONBLOCK", 0)
        try:
            return os.open(self.file(name), flags, 0o600)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError):
            self._clear_way(name)  # Windows gives the last for a folder
            return os.open(self.file(name), flags, 0o600)

    def lock(self, name: str, seconds: float) -> Lock:
        return Lock(self.open(name, os.O_RDWR), seconds)

    def read(self, name: str) -> bytes | None:
        try:
            with open(self.file(name), "rb", buffering=0) as file:
                return file.read()
        except OSError:
            return None

    def write(self, name: str, content: bytes) -> None:
        try:
            write_state(self.file(name), content)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            self._clear_way(name)
            write_state(self.file(name), content)

    def load(self, name: str) -> Any:
        try:
            return unseal(self.read(name) or b"")
        except (Damaged, ValueError, EOFError):  # the last two: written by another Python
            return None

    def save(self, name: str, value: Any) -> None:
        self.write(name, seal(value))

    def remove(self, name: str) -> None:
        discard(self.file(name))

    def claim(self, name: str) -> bool:
        """True for exactly one caller, ever."""
        try:
            os.close(self.open(name, os.O_WRONLY | os.O_EXCL))
        except FileExistsError:
            if not os.path.isdir(self.path):
                raise
            return False
        return True

    def prune(self, days: float, prefix: str = "") -> None:
        """Remove the entries in which nothing, one level down, has changed for so many days."""
        oldest = time.time() - days * 86_400
        for name in self.names():
            entry = self / name
            try:
                if name.startswith(prefix) and all(
                    os.lstat(path).st_mtime < oldest for path in (entry.path, *map(entry.file, entry.names()))
                ):
                    self.remove(name)
            except FileNotFoundError:
                continue

    def _clear_way(self, name: str) -> None:
        self.make()
        if os.path.isdir(self.file(name)):
            self.remove(name)


class Home(Folder):
    """The top of the state folder, with the environment by which the user's other folders are found."""

    __slots__ = ("env",)

    def __init__(self, path: str, env: Mapping[str, str]) -> None:
        super().__init__(path)
        self.env = env

    def __reduce__(self) -> tuple[type[Home], tuple[str, dict[str, str]]]:
        """`os.environ` itself cannot be pickled."""
        return Home, (self.path, dict(self.env))

    def trees(self) -> list[Folder]:
        """The state of every working tree, of any project."""
        trees = self / TREES
        return [trees / name for name in trees.names()]
