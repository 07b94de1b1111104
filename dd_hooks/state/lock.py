"""A lock between processes and threads. The system releases it when its holder dies."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.folder import Folder

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class Lock:
    def __init__(self, folder: Folder, name: str, seconds: float) -> None:
        """Take the lock, or raise OSError (TimeoutError when it stayed busy)."""
        self._descriptor = folder.open(name, os.O_RDWR)
        deadline = time.monotonic() + seconds
        pause = 0.001
        while True:
            try:
                _take(self._descriptor)
                return
            except OSError as error:
                busy = isinstance(error, BlockingIOError | PermissionError)
                if not busy or time.monotonic() > deadline:
                    self.release()
                    raise (TimeoutError(f"{folder.file(name)} stayed locked") if busy else error) from None
            time.sleep(pause)
            pause = min(pause * 2, 0.02)

    def release(self) -> None:
        os.close(self._descriptor)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self.release()
