"""The local, bounded log of what the hook did. It holds no prompt, command, file content or environment."""

from __future__ import annotations

import os
import time

from dd_hooks.state.native import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.folder import Folder

CURRENT, PREVIOUS = "log.jsonl", "log.1.jsonl"
ROTATE_AT = 2 * 1024 * 1024


def append(folder: Folder, entries: list[dict[str, object]]) -> None:
    """Best effort: an unwritable state folder is reported by whatever needed it."""
    now = round(time.time(), 3)
    lines = "".join(dumps({"at": now, **entry}) + "\n" for entry in entries)
    try:
        descriptor = folder.open(CURRENT, os.O_WRONLY | os.O_APPEND)
        try:
            os.write(descriptor, lines.encode())
            full = os.fstat(descriptor).st_size > ROTATE_AT
        finally:
            os.close(descriptor)
        if full:
            from dd_hooks.state.usage import rotate

            rotate(folder)
    except OSError:
        pass
