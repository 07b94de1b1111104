"""What an artifact's Markdown says of tasks and of a verdict. Fenced code and comments say nothing."""

import re
from typing import Literal

Verdict = Literal["pass", "fail"]
# Besides open and done, tools mark a task as begun, put off or dropped. None of those is done.
TASK_BOX = r"\[([ xX~/?!-])\](?!\()"
_TASK = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]+" + TASK_BOX, re.MULTILINE)
# As a label, a table's row or a heading with the word below it, in any emphasis.
_VERDICT = re.compile(
    r"^[^a-z\n]{0,20}(?:(?:final|overall|verification) )?verdict(?: is)?[\W_]{0,40}(pass|fail)",
    re.MULTILINE | re.IGNORECASE,
)
_FENCE = "~" * 12


def task_marks(text: str) -> list[str]:
    return _TASK.findall(_prose(text))


def verdict_in(text: str) -> Verdict | None:
    """The last, since a report may be added to."""
    words = _VERDICT.findall(_prose(text))
    if not words:
        return None
    return "pass" if words[-1].lower() == "pass" else "fail"


def with_comments_fenced(text: str) -> str:
    """For showing: the text of a comment is there to read, and no task in it looks like one."""
    lines = _lines(text)
    for kind, start, end in reversed(_asides(text)):
        if kind == "comment":
            indent = " " * lines[start].index("<!--")
            lines[start:end] = [
                lines[start].replace("<!--", f"{_FENCE}\n{indent}<!--", 1),
                *lines[start + 1 : end],
                indent + _FENCE,
            ]
    return "\n".join(lines)


def _prose(text: str) -> str:
    lines = _lines(text)
    for _, start, end in reversed(_asides(text)):
        del lines[start:end]
    return "\n".join(lines)


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def _asides(text: str) -> list[tuple[str, int, int]]:
    """Each fence and comment, with its first line and the one after its last."""
    if not any(mark in text for mark in ("```", "~~~", "<!--")):
        return []
    from markdown_it import MarkdownIt

    asides = []
    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        is_comment = token.type == "html_block" and token.content.lstrip().startswith("<!--")
        if token.map and (is_comment or token.type == "fence"):
            asides.append(("comment" if is_comment else "fence", token.map[0], token.map[1]))
    return asides
