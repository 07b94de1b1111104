"""Keeping a project's text inert inside a context block or on a terminal."""

LABELS = {
    "trap": "[TRAP]",
    "decision": "[DECISION]",
    "failed_approach": "[ABANDONED]",
    "procedure": "[PROCEDURE]",
    "fact": "[FACT]",
}
_RESERVED_LABELS = (*LABELS.values(), "[DISPUTED]", "[CHECK]", "[SDD]")
_HOST_TAGS = (
    *("system", "function_", "tool_", "tool-use", "antml", "hook_", "hook-", "user-prompt", "user_prompt"),
    *("task-notification", "persisted-output", "command-", "local-command", "session-start"),
)
_KEPT = "\n\t\u200c\u200d"  # the joiners are spelling in Persian and in emoji


def printable(text: str) -> str:
    """Without control characters, direction overrides and lone surrogates; line breaks become LF."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in _KEPT else " " if char.isspace() else ""
        for char in "\n".join(text.splitlines())
    )


def inert(text: str) -> str:
    text = printable(text)
    if "[" in text:
        for label in _RESERVED_LABELS:
            text = text.replace(label, f"({label[1:-1]})")
    first, *rest = text.split("<")
    return first + "".join(
        ("&lt;" if piece.lstrip("/ \t\n\u200c\u200d")[:20].lower().startswith(_HOST_TAGS) else "<") + piece
        for piece in rest
    )


def one_line(text: str, most: int = 1000) -> str:
    line = inert(text[: most * 2]).replace("\n", " ").strip()
    return line if len(line) <= most else line[: most - 1] + "…"


def indented(text: str) -> str:
    return "\n".join(f"  {line}".rstrip() for line in inert(text).strip().split("\n"))


def size(text: str) -> int:
    """Length in UTF-16 units, as hosts count it."""
    return len(text) if text.isascii() else len(text) + sum(char > "\uffff" for char in text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def has_conflict_markers(text: str) -> bool:
    return text.startswith("<<<<<<< ") or "\n<<<<<<< " in text
