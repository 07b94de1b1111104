"""Reading the log, and the totals that outlive its rotation."""

from __future__ import annotations

import os
from typing import Any, TypedDict

from dd_hooks.state import log
from dd_hooks.state.folder import Folder
from dd_hooks.state.lock import Lock
from dd_hooks.state.native import loads

_TOTALS = "totals"
_SESSIONS_KEPT = 5000
COUNTED = ("delivered", "reported", "paused", "timeout")


class MemoryUsage(TypedDict):
    counts: dict[str, int]
    characters: int
    last_used: float


class Usage(TypedDict):
    sessions: list[float]  # when each started
    memories: dict[str, MemoryUsage]


def entries(folder: Folder, names: tuple[str, ...] = (log.PREVIOUS, log.CURRENT)) -> list[dict[str, Any]]:
    """Oldest first. Torn or damaged lines are skipped."""
    found = []
    for name in names:
        for line in (folder.read(name) or b"").splitlines():
            try:
                entry = loads(line.decode())
            except ValueError:
                continue
            if isinstance(entry, dict) and isinstance(entry.get("at"), int | float) and "what" in entry:
                found.append(entry)
    return found


def usage(folder: Folder) -> Usage:
    """Totals since the state folder was made."""
    totals: Usage = folder.load(_TOTALS) or Usage(sessions=[], memories={})
    for entry in entries(folder, (log.CURRENT,)):
        what = entry["what"]
        if what == "session":
            totals["sessions"].append(entry["at"])
        elif what in COUNTED and "memory" in entry:
            used = totals["memories"].setdefault(
                entry["memory"], {"counts": {}, "characters": 0, "last_used": 0}
            )
            used["counts"][what] = used["counts"].get(what, 0) + 1
            used["characters"] += entry.get("characters", 0)
            if what != "timeout":
                used["last_used"] = entry["at"]
    del totals["sessions"][:-_SESSIONS_KEPT]
    return totals


def rotate(folder: Folder) -> None:
    with Lock.named(folder, "log.lock", 0):
        if os.path.getsize(folder.file(log.CURRENT)) > log.ROTATE_AT:
            folder.save(_TOTALS, usage(folder))
            os.replace(folder.file(log.CURRENT), folder.file(log.PREVIOUS))
