"""Splitting Markdown into pieces that fit a memory's body, with nothing left out."""

import re

_FENCE = re.compile(r"\s*(```|~~~)")
_HEADING = re.compile(r"#{1,6}\s+(.*\S)")


def heading_of(text: str) -> str:
    match = _HEADING.match(text.lstrip())
    return match[1].strip("#* ") if match else ""


def pieces(text: str, most: int) -> list[str]:
    """Whole sections where they fit; else paragraphs, lines, words, and only then characters."""
    return [
        piece.strip("\n").rstrip()
        for piece in _packed(_sections(text), most, ("\n\n", "\n", " "))
        if piece.strip()
    ]


def _sections(text: str) -> list[str]:
    sections, fence, has_text = [""], "", False
    for line in text.splitlines(keepends=True):
        is_heading = not fence and _HEADING.match(line)
        if is_heading and has_text:
            sections.append("")
        has_text = not is_heading and (has_text or bool(line.strip()))
        if (mark := _FENCE.match(line)) and fence in ("", mark[1]):
            fence = "" if fence else mark[1]
        sections[-1] += line
    return sections


def _packed(parts: list[str], most: int, separators: tuple[str, ...]) -> list[str]:
    packed = [""]
    for part in parts:
        if len(packed[-1]) + len(part) <= most:
            packed[-1] += part
        elif len(part) <= most:
            packed.append(part)
        elif separators:
            packed += _packed(re.split(f"(?<={separators[0]})", part), most, separators[1:])
        else:
            packed += [part[at : at + most] for at in range(0, len(part), most)]
    return packed
