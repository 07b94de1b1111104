"""Running a check's pattern, within a time limit."""

from __future__ import annotations

import time

from dd_hooks.engine.text import as_units

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from dd_hooks.engine.compiled import Pattern

SECONDS_PER_SEARCH = 0.5
SECONDS_PER_FILE = 2.0  # of the processor's time, so that a busy machine changes no answer


class Undecided(Exception):
    """A search gave no answer. That is never a pass."""


class TooLarge(Undecided):
    """Which is seen at once, and costs no time."""


def could_match(pattern: Pattern, text: str) -> bool:
    """A cheap test that spares most events the loading of `regex`."""
    if not pattern["required_literals"]:
        return True
    haystack = text.lower() if pattern["ignore_case"] else text
    return any(literal in haystack for literal in pattern["required_literals"])


def spans(pattern: Pattern, text: str, *, overlapped: bool = False) -> Iterator[tuple[int, int]]:
    if not could_match(pattern, text):
        return
    from dd_hooks.checks.searching.regex_programs import runnable

    late = Undecided(f"its pattern took more than {SECONDS_PER_SEARCH} s")
    compiled = runnable(pattern)
    deadline = time.process_time() + SECONDS_PER_SEARCH
    units = as_units(text) if pattern["by_units"] else text
    place = _places_in(units) if len(units) != len(text) else int
    try:
        for match in compiled.finditer(units, overlapped=overlapped, timeout=SECONDS_PER_SEARCH):
            if time.process_time() > deadline:
                raise late
            yield place(match.start()), place(match.end())
    except (TimeoutError, MemoryError):
        raise late from None


def _places_in(units: str) -> Callable[[int], int]:
    """From a position among the units to the position among the characters."""
    from bisect import bisect_left

    second_halves = [at for at, unit in enumerate(units) if "\udc00" <= unit <= "\udfff"]
    return lambda at: at - bisect_left(second_halves, at)
