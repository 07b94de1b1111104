"""The end of a transcript that has one JSON object on each line."""

from __future__ import annotations

from dd_hooks.hosts.payload import parsed_object
from dd_hooks.state.files import MIB, last_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.hosts.payload import Fields


def latest_first(transcript: str) -> Iterator[Fields]:
    return filter(None, map(parsed_object, reversed(last_bytes(transcript, MIB).splitlines())))
