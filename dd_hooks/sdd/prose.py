"""What an artifact's Markdown says of tasks and of a verdict. Fenced code and comments say nothing."""

import re
from typing import Literal

Verdict = Literal["pass", "fail"]
# Besides open and done, tools mark a task as begun, put off or dropped. None of those is done.
TASK_BOX = r"\[([ xX~/?!-])\](?!\()"
_TASK = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]+" + TASK_BOX, re.MULTILINE)
_BAD = r"fail(?:ed|s|ure|ing)?|(?:did |does |has )?not[ _-]pass(?:ed|ing)?|blocked|rejected"
_OUTCOME = rf"[\W_]{{0,40}}(?:(?P<bad>{_BAD})|pass(?:ed|es|ing)?)(?![a-z])"
# As a label, a table's row or a heading with the word below it, in any emphasis.
_LABEL = r"^[^a-z\n]{0,20}(?:(?:final|overall|verification) )?"
_VERDICT = re.compile(rf"{_LABEL}verdict(?: is)?{_OUTCOME}", re.MULTILINE | re.IGNORECASE)
# These labels also serve a single test or section, and may start an ordinary sentence.
_STATUS = re.compile(
    rf"{_LABEL}(?:status|result|outcome|verification){_OUTCOME}(?! (?!with |by |on )[a-z])",
    re.MULTILINE | re.IGNORECASE,
)
# In capitals, where a statement starts. `FAILED: 0` and a table's headings announce nothing.
_ALARM = re.compile(
    r"^(?![ \t]*\|)(?:.{0,200}?(?::|\bis|\bnow|\bstill))?[^\w\n]{0,20}"
    r"(?:FAIL(?:ED)?|NOT PASSED|BLOCKED)\b(?!\W{0,20}(?i:0|none)\b)",
    re.MULTILINE,
)
# Or said of what is verified, in a line or a table's row. Of anything else, it may be the name of a state.
_STEPS = "suite|build|compilation|coverage|ci|verification|report"
_VERIFIED = rf"(?i:[a-z]{{0,9}}(?:test|check|lint)(?:s|ing|er)?|{_STEPS})"
_DENYING = "no|none|not|zero|0|previously|before|without|expected|when"
_A_FEW_WORDS = rf"(?i:(?!(?:{_DENYING})\b)\w{{1,30}}[^\w\n:,|]{{1,5}}){{0,4}}"
_NOT_THE_HEADINGS = r"(?!.*\n[ \t]*\|[ :]*-+[ :]*\|)"
_STEP_ALARM = re.compile(
    rf"^{_NOT_THE_HEADINGS}[^\w\n]{{0,20}}{_A_FEW_WORDS}{_VERIFIED}(?: has| have)?[^\w\n]{{1,20}}"
    r"(?:FAIL(?:ED)?|NOT PASSED|BLOCKED)(?:(?:: | \()[1-9]|[^\w\n]{0,20}$|[^\w\n]{0,20}\|(?!.*PASS))",
    re.MULTILINE,
)
# Or after a count that ends a line.
_COUNT_ALARM = re.compile(
    r"^(?![ \t]*\||.{0,200}\b(?i:previously)\b)"
    r".{0,200}\b[1-9]\d{0,9}[*_]{0,3} (?:tests? )?FAILED[^\w\n]{0,20}$",
    re.MULTILINE,
)
_FENCE = "~" * 12


def task_marks(text: str) -> list[str]:
    return _TASK.findall(_prose(text))


def verdict_in(text: str) -> Verdict | None:
    """Return the last verdict, since a report may be added to. A failure that follows it overrules it."""
    prose = _prose(text)
    statements = list(_VERDICT.finditer(prose))[-1:]
    if statements:
        prose = prose[statements[0].end() :]
    statements += _STATUS.finditer(prose)
    is_alarmed = any(alarm.search(prose) for alarm in (_ALARM, _STEP_ALARM, _COUNT_ALARM))
    if is_alarmed or any(statement["bad"] for statement in statements):
        return "fail"
    return "pass" if statements else None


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
