"""What a rewind has taken out of a conversation.

The transcript keeps every entry. The model has only the chain of `parentUuid` from the last one.
"""

from __future__ import annotations

from dd_hooks.hosts.payload import parsed_object, part, parts
from dd_hooks.state.files import MIB, last_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

    from dd_hooks.hosts.payload import Fields

    Entry = Mapping[str, Any]


_TAILS = (MIB // 4, 64 * MIB)


def rewound(transcript: str, turn: str) -> set[str] | None:
    """The ids of the prompts and calls that were cut off just before this turn; None until it is on file."""
    lost: set[str] | None = None
    for size in _TAILS:
        tail = last_bytes(transcript, size)
        lost, is_complete = _walk(tail, turn)
        if is_complete or len(tail) < size:
            break
    return lost


def _walk(tail: bytes, turn: str) -> tuple[set[str] | None, bool]:
    """Back past this turn's prompt, to the answer that it follows. Also says whether that was reached."""
    lost: set[str] | None = None
    wanted = ""
    for entry in _newest_first(tail):
        if wanted not in ("", entry["uuid"]):
            if lost is not None:
                lost.update(_ids(entry))
            continue
        if lost is not None and entry.get("type") == "assistant":
            return lost - {turn}, True
        if lost is None and _is_prompt(entry):
            if turn and entry.get("promptId") not in (None, turn):
                return None, True
            lost = set()
        wanted = entry.get("parentUuid") or "none"
        if entry.get("subtype") == "compact_boundary":
            return set(), True
    return lost and lost - {turn}, False


def _newest_first(tail: bytes) -> Iterator[Entry]:
    for entry in map(parsed_object, reversed(tail.split(b"\n"))):
        if entry.get("uuid") and not entry.get("isSidechain"):
            yield entry


def _blocks(entry: Entry) -> list[Fields]:
    return parts(part(entry, "message"), "content")


def _is_prompt(entry: Entry) -> bool:
    is_result = any(block.get("type") == "tool_result" for block in _blocks(entry))
    return entry.get("type") == "user" and not (is_result or entry.get("isMeta"))


def _ids(entry: Entry) -> list[str]:
    if _is_prompt(entry):
        return [str(entry.get("promptId"))]
    return [str(block.get("id")) for block in _blocks(entry) if block.get("type") == "tool_use"]
