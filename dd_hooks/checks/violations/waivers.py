"""`dd-allow <topic>`, which excuses one line from one memory's check."""

from __future__ import annotations

MARK = "dd-allow"
_COMMENT_OPENERS = ("#", "//", "/*", "*", "--", ";", "<!--", "%", "{/*", "(*", "{#", "'")


def topics_in(line: str) -> list[str]:
    topics = []
    for rest in line.split(MARK)[1:]:
        word = rest.lstrip(": \t") if rest[:1] in (":", " ", "\t") else ""
        length = next(
            (at for at, char in enumerate(word) if not (char.isalnum() or char in "_-/")), len(word)
        )
        topics.append(word[:length].rstrip("-/"))  # without the end of a `-->`
    return list(filter(None, topics))


def waiver_lines(text: str | None, topic: str) -> dict[int, str]:
    if not text or MARK not in text:
        return {}
    lines = enumerate(text.split("\n"), 1)
    return {number: line.strip() for number, line in lines if MARK in line and topic in topics_in(line)}


def waived_lines(text: str, topic: str) -> set[int]:
    """Each waiver's own line, and the next one if it stands alone in a comment."""
    waivers = waiver_lines(text, topic)
    return {*waivers, *(number + 1 for number, line in waivers.items() if _is_only_a_comment(line))}


def added_waivers(before: str | None, after: str | None, topic: str) -> dict[int, str]:
    """Rewording or moving a waived line adds none."""
    new = waiver_lines(after, topic)
    old = list(waiver_lines(before, topic).values()) if new else []
    if len(new) <= len(old):
        return {}
    for number, line in list(new.items()):
        if line in old:
            old.remove(line)
            del new[number]
    return new


def _is_only_a_comment(line: str) -> bool:
    opening = line.partition(MARK)[0]
    return opening.startswith(_COMMENT_OPENERS) and not any(map(str.isalnum, opening))
