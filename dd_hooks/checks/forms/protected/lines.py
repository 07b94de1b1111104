"""Whether a search's pattern picks a line of a text. What cannot be worked out may."""

from __future__ import annotations

import os
import time

from dd_hooks.checks.searching.patterns import SECONDS_PER_SEARCH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.file_filter import LineFilter, Syntax

_SPECIAL = frozenset("\\.[]*^$+?(){}|")
_LONGEST = 20_000  # of all the patterns together
_LARGEST_REPEAT = 100_000
# Where GNU's grep and BSD's differ, either reading matches.
_POSIX_ESCAPES = {"<": r"\m", ">": r"\M", "`": "^", "'": "$", "d": r"[d\d]", "D": r"\D", "t": r"[t\t]"}
_PERL_ESCAPES = {"<": r"(?:\m|<)", ">": r"(?:\M|>)", "z": r"\Z"}


def prints_from(wanted: LineFilter, text: str) -> bool:
    patterns = _patterns(wanted)
    if patterns is None:
        return True
    flags = wanted["flags"]
    ignores_case = "i" in flags or ("S" in flags and not any(map(_has_capital, patterns)))
    is_plain = wanted["syntax"] == "fixed" or all(map(_SPECIAL.isdisjoint, patterns))
    if is_plain and "v" not in flags:  # most searches, which so load no engine
        haystack = text.casefold() if ignores_case else text
        is_there = any((each.casefold() if ignores_case else each) in haystack for each in patterns)
        if not is_there or set(flags).isdisjoint("wx"):
            return is_there
    import regex

    try:
        source = "|".join(f"(?:{_translated(pattern, wanted['syntax'])})" for pattern in patterns)
        source = f"(?|{source})"  # each numbers its own groups
        return _has_too_many_repeats(source) or _picks_a_line(source, flags, ignores_case, text)
    except (regex.error, ValueError, TimeoutError, RecursionError, OverflowError, MemoryError):
        return True


def _patterns(wanted: LineFilter) -> list[str] | None:
    texts = list(wanted["patterns"])
    for path in wanted["pattern_files"]:
        if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # the line may be about to write it
            return None
        with open(path, encoding="utf-8", errors="replace") as file:
            if content := file.read(_LONGEST + 1):
                texts.append(content.removesuffix("\n"))
    if sum(map(len, texts)) >= _LONGEST:
        return None
    return [pattern for text in texts for pattern in text.split("\n")]


def _has_capital(pattern: str) -> bool:
    first, *escaped = pattern.split("\\")
    return any(map(str.isupper, first + "".join(each[1:] for each in escaped)))


def _has_too_many_repeats(source: str) -> bool:
    """The engine spells out each counted repeat as it compiles, with no time limit."""
    import regex

    product = 1
    for count in regex.findall(r"\{(\d+)", source):
        product *= max(int(count), 1)
    return product > _LARGEST_REPEAT


def _picks_a_line(source: str, flags: str, ignores_case: bool, text: str) -> bool:
    import regex

    if "x" in flags:
        source = f"^(?:{source})$"
    elif "w" in flags:
        source = rf"(?<!\w)(?:{source})(?!\w)"
    options = regex.MULTILINE | regex.DOTALL | (regex.IGNORECASE if ignores_case else 0)
    compiled = regex.compile(source, options, cache_pattern=False)
    lines = text.removesuffix("\n").split("\n")
    deadline = time.process_time() + SECONDS_PER_SEARCH
    for line in [text, *lines] if "U" in flags else lines:
        is_match = compiled.search(line, timeout=SECONDS_PER_SEARCH) is not None
        if is_match != ("v" in flags) or time.process_time() > deadline:
            return True
    return False


def _translated(pattern: str, syntax: Syntax) -> str:
    import regex

    if syntax == "fixed":
        return regex.escape(pattern)
    if syntax == "perl":
        return regex.sub(r"\\(.)", lambda escape: _PERL_ESCAPES.get(escape[1], escape[0]), pattern)
    tokens = regex.findall(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|.", pattern, flags=regex.DOTALL)
    if syntax == "basic":
        tokens = _as_extended(tokens)
    pieces: list[str] = []
    for token in tokens:
        if token in ("+", "?") and pieces[-1:] in (["*"], ["+"], ["?"], ["}"]):
            raise ValueError("a repeat of a repeat, which the engine would read as a kind of repeat")
        if token.startswith("["):  # a backslash is itself in there
            pieces.append(token.replace("\\", "\\\\"))
        elif len(token) == 2 and token[1] not in "wWsSbB123456789":
            pieces.append(_POSIX_ESCAPES.get(token[1]) or regex.escape(token[1]))
        else:
            pieces.append(token)
    return "".join(pieces)


def _as_extended(tokens: list[str]) -> list[str]:
    """In the basic syntax some operators need a backslash, and others are operators only in their place."""
    extended: list[str] = []
    for at, token in enumerate(tokens):
        previous = extended[-1] if extended else "("
        following = tokens[at + 1] if at + 1 < len(tokens) else "\\)"
        is_literal = (
            token in tuple("(){}|+?")
            or (token == "*" and previous in ("(", "|", "^"))
            or (token == "^" and previous not in ("(", "|"))
            or (token == "$" and following not in ("\\)", "\\|"))
        )
        if is_literal:
            extended.append("\\" + token)
        elif token[0] == "\\" and token[1:] in tuple("(){}|+?"):
            extended.append(token[1])
        else:
            extended.append(token)
    return extended
