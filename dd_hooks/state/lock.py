"""A lock between processes and threads. The system releases it when its holder dies."""

from __future__ import annotations

import os
import sys
import time

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class Lock:
    def __init__(self, descriptor: int, seconds: float) -> None:
        """Take the lock, or raise OSError (TimeoutError when it stayed busy)."""
        self._descriptor = descriptor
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
                    raise (
                        TimeoutError("another dd-hooks process kept its lock") if busy else error
                    ) from None
            time.sleep(pause)
            pause = min(pause * 2, 0.02)

    def release(self) -> None:
        os.close(self._descriptor)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self.release()
