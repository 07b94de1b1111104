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
    first, *rest = text.split("[")
    text = first + "".join(_after_bracket(piece) for piece in rest)
    first, *rest = text.split("<")
    return first + "".join(("&lt;" if _is_host_tag(piece) else "<") + piece for piece in rest)


def _plain_letters(text: str) -> str:
    """Many characters outside ASCII are invisible, and none is part of a label or a tag."""
    return text.encode("ascii", "ignore").decode()


def _after_bracket(piece: str) -> str:
    inside, closing, rest = piece.partition("]")
    is_label = closing and f"[{_plain_letters(inside)}]" in _RESERVED_LABELS
    return f"({inside}){rest}" if is_label else f"[{piece}"


def _is_host_tag(piece: str) -> bool:
    return _plain_letters(piece).lstrip("/ \t\n")[:20].lower().startswith(_HOST_TAGS)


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


def some_of(names: list[str], most: int = 5) -> str:
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def has_conflict_markers(text: str) -> bool:
    return text.startswith("<<<<<<< ") or "\n<<<<<<< " in text


def decode(content: bytes | None) -> str | None:
    """A file's text as checks read it; None for a missing or binary file."""
    if content is None or b"\0" in content[:8000]:
        return None
    return content.decode(errors="replace").removeprefix("\ufeff").replace("\r\n", "\n")


def as_units(text: str) -> str:
    """With each character above U+FFFF as its two surrogates."""
    offsets = {ord(char): ord(char) - 0x10000 for char in set(text) if char > "\uffff"}
    return text.translate(
        {code: chr(0xD800 + (n >> 10)) + chr(0xDC00 + (n & 0x3FF)) for code, n in offsets.items()}
    )


def could_be_word(word: str, text: str) -> bool:
    """False if the text has it only inside longer words, or as a file's extension."""
    at = text.find(word)
    while word and at >= 0:
        before, after = text[max(at - 1, 0) : at], text[at + len(word) : at + len(word) + 1]
        if not (before.isalpha() or before == "." or after.isalpha()):
            break
        at = text.find(word, at + 1)
    return at >= 0
