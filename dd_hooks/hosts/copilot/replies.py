"""The main agent's last message, which Copilot CLI puts in its transcript only after the hook has started."""

from __future__ import annotations

import time

from dd_hooks.hosts.payload import part, text
from dd_hooks.hosts.recent_entries import latest_first

_SECONDS_TO_WAIT = 2
_SECONDS_BETWEEN_LOOKS = 0.02


def last_reply(transcript: str, stopped_at: str) -> str | None:
    """None if it is not written in time."""
    deadline = time.monotonic() + _SECONDS_TO_WAIT
    while (reply := _written_reply(transcript, stopped_at)) is None:
        if time.monotonic() > deadline:
            return None
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return reply


def _written_reply(transcript: str, stopped_at: str) -> str | None:
    """None until the file has this hook's own start, since its last message may be an earlier one."""
    has_caught_up = False
    for entry in latest_first(transcript):
        if entry.get("agentId"):
            continue
        data = part(entry, "data")
        if entry.get("type") == "hook.start" and data.get("hookType") == "agentStop":
            has_caught_up |= text(entry, "timestamp") >= stopped_at
        elif entry.get("type") == "assistant.message":
            return text(data, "content") if has_caught_up else None
    return None
