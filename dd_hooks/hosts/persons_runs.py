"""No host has an event for a command that the person runs in its client, so the transcript is read."""

from __future__ import annotations

import os

from dd_hooks.engine.modules import imported
from dd_hooks.hosts.payload import parsed_object
from dd_hooks.state.files import MIB, last_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.engine.call import Call

_TAIL = 4 * MIB
_MARKS = {"claude": b'"<bash-', "codex": b'"<user_shell_command>'}  # in the lines that record such a run
_LONGEST_MARK = max(map(len, _MARKS.values()))
_PIECE = 32 * 1024


def persons_runs(transcript: str, cwd: str) -> Iterator[tuple[Call, str, int]]:
    """Yield each recent one with its folder and its time in ns. A reader is loaded only if there is any."""
    if not _has_a_mark(transcript):
        return
    tail = last_bytes(transcript, _TAIL)
    for host, mark in _MARKS.items():
        if mark not in tail:
            continue
        from datetime import datetime

        from dd_hooks.hosts.entries import ToolCall
        from dd_hooks.hosts.protocol import Heading

        lines = filter(None, (parsed_object(line) for line in tail.split(b"\n") if mark in line))
        for entry in imported(f"dd_hooks.hosts.{host}.transcripts").entries(lines, Heading("", cwd)):
            if isinstance(entry, ToolCall) and entry.by_person and entry.outcome == "ran":
                try:
                    seconds = datetime.fromisoformat(entry.origin.at).timestamp()
                except ValueError:
                    continue
                entry.call.output = [entry.output]
                yield entry.call, entry.origin.cwd, int(seconds * 10**9)


def _has_a_mark(transcript: str) -> bool:
    """The tail is read in pieces, since finding memory for all of it takes longer than the search."""
    if not os.path.isfile(transcript):
        return False
    try:
        with open(transcript, "rb", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            for start in range(max(0, size - _TAIL), size, _PIECE):
                file.seek(start)
                piece = file.read(_PIECE + _LONGEST_MARK)
                if any(mark in piece for mark in _MARKS.values()):
                    return True
    except OSError:
        pass
    return False
