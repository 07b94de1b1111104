"""No host has an event for a command that the person runs in its client, so the transcript is read."""

from __future__ import annotations

from dd_hooks.engine.modules import imported
from dd_hooks.engine.native import loads
from dd_hooks.state.files import MIB, last_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.engine.call import Call

_TAIL = 4 * MIB
_MARKS = {"claude": b'"<bash-', "codex": b'"<user_shell_command>'}  # in the lines that record such a run


def persons_runs(transcript: str, cwd: str) -> Iterator[tuple[Call, str, int]]:
    """Yield each recent one with its folder and its time in ns. A reader is loaded only if there is any."""
    tail = last_bytes(transcript, _TAIL)
    for host, mark in _MARKS.items():
        if mark not in tail:
            continue
        from datetime import datetime

        from dd_hooks.hosts.entries import ToolCall
        from dd_hooks.hosts.protocol import Heading

        lines = filter(None, (_fields(line) for line in tail.split(b"\n") if mark in line))
        for entry in imported(f"dd_hooks.hosts.{host}.transcripts").entries(lines, Heading("", cwd)):
            if isinstance(entry, ToolCall) and entry.by_person and entry.outcome == "ran":
                try:
                    seconds = datetime.fromisoformat(entry.origin.at).timestamp()
                except ValueError:
                    continue
                entry.call.output = [entry.output]
                yield entry.call, entry.origin.cwd, int(seconds * 10**9)


def _fields(line: bytes) -> dict[str, object]:
    try:
        value = loads(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
