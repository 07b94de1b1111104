"""A unified diff for a page, with the words that differ marked."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, pairwise

_PIECES = re.compile(r"\w+|\s+|.")
_MOST_PIECES = 2000
_LEAST_ALIKE = 0.4  # below it the line was rewritten, and marks would be noise


@dataclass
class DiffLine:
    sign: str
    pieces: list[tuple[str, bool]]  # each text, and whether it is marked


def marked(difference: list[str]) -> list[DiffLine]:
    lines = [DiffLine(line[:1], [(line[1:], False)]) for line in difference if not line.startswith("@@")]
    runs = [list(run) for _, run in groupby(lines, key=lambda line: line.sign)]
    for removed, added in pairwise(runs):
        if (removed[0].sign, added[0].sign) == ("-", "+"):
            for old, new in zip(removed, added, strict=False):
                _mark(old, new)
    return lines


def _mark(old: DiffLine, new: DiffLine) -> None:
    before, after = (_PIECES.findall(text) for text, _ in (*old.pieces, *new.pieces))
    if len(before) + len(after) > _MOST_PIECES:
        return
    matcher = SequenceMatcher(str.isspace, before, after, autojunk=False)
    if matcher.ratio() < _LEAST_ALIKE:
        return
    old.pieces, new.pieces = [], []
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        old.pieces.append(("".join(before[old_start:old_end]), operation != "equal"))
        new.pieces.append(("".join(after[new_start:new_end]), operation != "equal"))
