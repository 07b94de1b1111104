"""A state folder that is held in memory."""

from __future__ import annotations

import os
from collections.abc import Mapping

from dd_hooks.state.folder import Folder, Home
from dd_hooks.state.lock import Lock


class _Uncontested(Lock):
    def __init__(self) -> None:
        pass

    def release(self) -> None:
        pass


class ScratchHome(Home):
    def __init__(self, env: Mapping[str, str], path: str = "", files: dict[str, bytes] | None = None) -> None:
        super().__init__(path, env)
        self._files = {} if files is None else files

    def __truediv__(self, name: str) -> Folder:
        return ScratchHome(self.env, self.file(name), self._files)

    @property
    def parent(self) -> Folder:
        return ScratchHome(self.env, self.path.rpartition(os.sep)[0], self._files)

    def names(self) -> list[str]:
        start = self.file("")
        return sorted(
            {path[len(start) :].partition(os.sep)[0] for path in self._files if path.startswith(start)}
        )

    def open(self, name: str, flags: int) -> int:
        raise OSError("a simulation has no files")

    def lock(self, name: str, seconds: float) -> Lock:
        return _Uncontested()

    def read(self, name: str) -> bytes | None:
        return self._files.get(self.file(name))

    def write(self, name: str, content: bytes) -> None:
        self._files[self.file(name)] = content

    def remove(self, name: str) -> None:
        self._files.pop(self.file(name), None)

    def claim(self, name: str) -> bool:
        is_new = self.read(name) is None
        self.write(name, b"")
        return is_new

    def prune(self, days: float, prefix: str = "") -> None:
        pass
