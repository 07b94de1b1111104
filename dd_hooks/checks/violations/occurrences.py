"""A file's violations, and which of them a change introduced."""

from __future__ import annotations

from dd_hooks.engine.native import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Likeness = Callable[["Occurrence"], object]

# Each match on a minified line is compared by that line, and matches of a shape may nest.
_LONGEST_LINE, _LONGEST_MATCH, _START_OF_MATCH = 1000, 10_000, 1000


class Occurrence:
    """One match. Apart from `number`, every field is free of white space and of position."""

    __slots__ = ("above", "below", "line", "matched", "number")

    def __init__(self, number: int, matched: str, above: str, line: str, below: str) -> None:
        self.number, self.matched = number, matched
        self.above, self.line, self.below = above, line, below


def _with_neighbours(likeness: Likeness) -> tuple[Likeness, ...]:
    """Among equals, the one that kept its neighbours is the old one."""
    return (
        lambda v: (v.above, likeness(v), v.below),
        lambda v: (v.above, likeness(v)),
        lambda v: (likeness(v), v.below),
        likeness,
    )


BY_LINE = _with_neighbours(lambda v: v.line)
BY_LINE_THEN_TEXT = BY_LINE + _with_neighbours(lambda v: v.matched)


def occurrences_at(text: str, spans: list[tuple[int, int]]) -> list[Occurrence]:
    """The spans are in the order of their starts."""
    lines = text.split("\n")
    around: dict[int, tuple[str, str, str]] = {}  # by row, since a minified line may have many matches
    violations = []
    row = counted_to = 0
    for start, end in spans:
        matched = text[start : end if end - start <= _LONGEST_MATCH else start + _START_OF_MATCH]
        if matched.strip():  # `^\s*print` starts on the blank lines above the one it means
            start += len(matched) - len(matched.lstrip())
        row += text.count("\n", counted_to, start)
        counted_to = start
        if row not in around:
            around[row] = _line_and_neighbours(lines, row)
        violations.append(Occurrence(row + 1, "".join(matched.split()), *around[row]))
    return violations


def _line_and_neighbours(lines: list[str], row: int) -> tuple[str, str, str]:
    """The nearest line above that is not blank, the line itself, and the nearest below."""
    above = next(filter(None, map(_compact, reversed(lines[max(0, row - 3) : row]))), "")
    below = next(filter(None, map(_compact, lines[row + 1 : row + 4])), "")
    return above, _compact(lines[row]), below


def _compact(line: str) -> str:
    line = "".join(line.split())
    return line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + digest(line)


def pair_off(
    old: list[Occurrence], new: list[Occurrence], likenesses: tuple[Likeness, ...] = BY_LINE_THEN_TEXT
) -> dict[Occurrence, Occurrence]:
    """For each of `new` that has a counterpart in `old`, that counterpart. Each is used once."""
    pairs: dict[Occurrence, Occurrence] = {}
    for likeness in likenesses:
        used = set(pairs.values())
        waiting: dict[object, list[Occurrence]] = {}
        for violation in reversed(old):
            if violation not in used:
                waiting.setdefault(likeness(violation), []).append(violation)
        if not waiting:
            break
        for violation in new:
            if violation not in pairs and (equals := waiting.get(likeness(violation))):
                pairs[violation] = equals.pop()
    return pairs


def unpaired(
    old: list[Occurrence], new: list[Occurrence], likenesses: tuple[Likeness, ...] = BY_LINE_THEN_TEXT
) -> list[Occurrence]:
    pairs = pair_off(old, new, likenesses)
    return [violation for violation in new if violation not in pairs]
