"""A file's violations, and which of them a change introduced."""

from __future__ import annotations

from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.patterns import Undecided, spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from dd_hooks.engine.compiled import Check

    Likeness = Callable[["Violation"], object]

MOST_MATCHES = 50_000


class Violation:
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


def decode(content: bytes | None) -> str | None:
    """A file's text as checks read it; None for a missing or binary file."""
    if content is None or b"\0" in content[:8000]:
        return None
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def covers(check: Check, path: str, kinds: Iterable[str] = ("edit", "write")) -> bool:
    applies = check["if_content"] is not None and any(kind in check["on"] for kind in kinds)
    is_stores_own = path.startswith(".dd/") or "/.dd/" in path  # a check's examples violate it
    return applies and not is_stores_own and matches_any(check["paths"], path)


def find(check: Check, text: str | None) -> list[Violation]:
    if text is None or check["if_content"] is None:
        return []
    found = []
    for span in spans(check["if_content"], text):
        found.append(span)
        if len(found) > MOST_MATCHES:
            raise Undecided(f"its pattern matched more than {MOST_MATCHES:,} times")
    if not found or (check["unless_content"] and any(spans(check["unless_content"], text))):
        return []
    lines = ["".join(line.split()) for line in text.split("\n")]
    violations = []
    row = counted_to = 0
    for start, end in found:
        matched = text[start:end]
        if matched.strip():  # `^\s*print` starts on the blank lines above the one it means
            start += len(matched) - len(matched.lstrip())
        row += text.count("\n", counted_to, start)
        counted_to = start
        above = next((line for line in reversed(lines[max(0, row - 3) : row]) if line), "")
        below = next((line for line in lines[row + 1 : row + 4] if line), "")
        violations.append(Violation(row + 1, "".join(matched.split()), above, lines[row], below))
    return violations


def pair_off(
    old: list[Violation], new: list[Violation], likenesses: tuple[Likeness, ...] = BY_LINE_THEN_TEXT
) -> dict[Violation, Violation]:
    """For each of `new` that has a counterpart in `old`, that counterpart. Each is used once."""
    pairs: dict[Violation, Violation] = {}
    for likeness in likenesses:
        used = set(pairs.values())
        waiting: dict[object, list[Violation]] = {}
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
    old: list[Violation], new: list[Violation], likenesses: tuple[Likeness, ...] = BY_LINE_THEN_TEXT
) -> list[Violation]:
    pairs = pair_off(old, new, likenesses)
    return [violation for violation in new if violation not in pairs]


def introduced(check: Check, before: str | None, after: str | None) -> list[Violation]:
    found = find(check, after)
    return unpaired(find(check, before), found) if found else []
