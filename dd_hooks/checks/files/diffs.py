"""Rough comparisons of file contents, in linear time."""

from __future__ import annotations

_MOST_CANDIDATES = 20  # compared with each new file
_LARGEST_16_BIT_PRIME = 65_521
_SHARE_FOR_RENAME = 0.5  # git's default


def changed_lines(before: str | None, after: str | None) -> str:
    """The lines that one side has more often than the other."""
    surplus: dict[str, int] = {}
    for text, weight in ((after, 1), (before, -1)):
        for line in (text or "").split("\n"):
            surplus[line] = surplus.get(line, 0) + weight
    return "\n".join(line for line, count in surplus.items() if count)


def line_marks(text: str | None) -> set[int]:
    """Two bytes for each line: enough to know most lines again, and too little to work one out."""
    return {_mark(line) for line in text.split("\n")} if text else set()


def marked_lines(text: str | None, marks: set[int]) -> str:
    """The lines that were there when the marks were taken."""
    return "\n".join(line for line in (text or "").split("\n") if _mark(line) in marks) if marks else ""


def _mark(line: str) -> int:
    return int.from_bytes(line.encode(errors="replace")) % _LARGEST_16_BIT_PRIME


def renames(removed: dict[str, str], added: dict[str, str]) -> dict[str, str]:
    """For each added path that is a removed file under a new name, its old path."""
    by_text: dict[str, list[str]] = {}
    for path, text in removed.items():
        by_text.setdefault(text, []).append(path)
    origins = {path: by_text[text].pop() for path, text in added.items() if by_text.get(text)}
    old = {path: _lines(text) for text, paths in by_text.items() for path in paths}
    new = {path: _lines(text) for path, text in added.items() if path not in origins}
    holders: dict[str, list[str]] = {}
    for path, lines in old.items():
        for line in lines:
            holders.setdefault(line, []).append(path)
    for path, lines in new.items():
        # A renamed file shares its rarest lines with its origin.
        rarest = sorted(
            (line for line in lines if line in holders), key=lambda line: (len(holders[line]), line)
        )
        sources = {
            source for line in rarest[:_MOST_CANDIDATES] for source in holders[line][:_MOST_CANDIDATES]
        }
        shares = [
            (len(lines & old[each]) / max(len(lines), len(old[each])), each)
            for each in sources
            if each in old
        ]
        share, origin = max(shares, default=(0.0, ""))
        if share >= _SHARE_FOR_RENAME:
            origins[path] = origin
            for line in old.pop(origin):
                holders[line].remove(origin)
    return origins


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}


def first_changed_line(before: str | None, after: str | None) -> int:
    old, new = (before or "").split("\n"), (after or "").removesuffix("\n").split("\n")
    pairs = enumerate(zip(old, new, strict=False), 1)
    return next((number for number, (was, now) in pairs if was != now), min(len(old) + 1, len(new)))
