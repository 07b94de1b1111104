"""The commonest lines, read without the grammar, whose loading costs most of a Python start.

Plain means literal words, perhaps quoted, joined by pipes, `&&` and `;`. For those, a test holds this
to the same result as the grammar; anything else is left to the grammar.
"""

from __future__ import annotations

from dd_hooks.shell.model import Token, Word

_SYNTAX = frozenset(" \"'`\\$&|;<>(){}[]*?~#!")
_OPERATORS = ("&&", "|", ";")
_SILENCERS = ("2>&1", "2>/dev/null")  # redirects that touch no file
_RESERVED = frozenset(
    "if then elif else fi for while until do done case esac in select function "
    "export declare typeset local readonly unset unsetenv".split()
)
_LONGEST = 2000

Stage = tuple[list[Token], list[Word]]


def plain_pipelines(text: str) -> list[list[Stage]] | None:
    """None unless the line is plain."""
    if len(text) > _LONGEST or not (text.isascii() and text.isprintable()):
        return None
    pipelines: list[list[Stage]] = [[([], [])]]
    at = 0
    while (at := len(text) - len(text[at:].lstrip(" "))) < len(text):
        tokens, words = pipelines[-1][-1]
        typed = next((each for each in _OPERATORS + _SILENCERS if text.startswith(each, at)), "")
        if typed in _OPERATORS and words:
            if typed != "|":
                pipelines.append([])
            pipelines[-1].append(([], []))
            at += len(typed)
            continue
        value, end = (None, at + len(typed)) if typed else _word(text, at)
        if end == at or text[end : end + 1] not in ("", " ", "|", ";", "&"):
            return None
        tokens.append(Token(text[at:end], (at, end)))
        if not words and (value is None or "=" in value or value in _RESERVED):
            return None
        words += [] if value is None else [Word(value, tokens[-1])]
        at = end
    return pipelines if pipelines[-1][-1][1] else None


def _word(text: str, at: int) -> tuple[str, int]:
    """A word's value and its end, which is early if something in it is not plain."""
    value = ""
    while at < len(text):
        char = text[at]
        if char not in _SYNTAX:
            value, at = value + char, at + 1
            continue
        end = text.find(char, at + 1) if char in "'\"" else -1
        quoted = text[at + 1 : end]
        if end < 0 or (char == '"' and any(mark in quoted + '"' for mark in ("$", "`", "\\\\", '\\"'))):
            break
        value, at = value + quoted, end + 1
    return value, at
