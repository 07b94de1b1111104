"""Running a check's pattern, within a time limit."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.engine.compiled import Pattern

SECONDS_PER_SEARCH = 0.5


class Undecided(Exception):
    """A search gave no answer. That is never a pass."""


def could_match(pattern: Pattern, text: str) -> bool:
    """A cheap test that spares most events the import of `regex`."""
    if not pattern["needles"]:
        return True
    haystack = text.lower() if pattern["ignore_case"] else text
    return any(needle in haystack for needle in pattern["needles"])


def spans(pattern: Pattern, text: str, *, overlapped: bool = False) -> Iterator[tuple[int, int]]:
    if not could_match(pattern, text):
        return
    import regex

    late = Undecided(f"its pattern took more than {SECONDS_PER_SEARCH} s")
    compiled = regex.compile(pattern["regex"])
    deadline = time.process_time() + SECONDS_PER_SEARCH
    try:
        for match in compiled.finditer(text, overlapped=overlapped, timeout=SECONDS_PER_SEARCH):
            if time.process_time() > deadline:
                raise late
            yield match.span()
    except (TimeoutError, MemoryError):
        raise late from None
