"""The way in: a command line becomes a `Line`."""

from __future__ import annotations

import time

from dd_hooks.shell.grammar import TooComplex
from dd_hooks.shell.model import Line, Scope, Script, Token, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.dispatch import RunScript
    from dd_hooks.shell.model import Stream

LONGEST_COMMAND = 1024 * 1024
_SECONDS = 1.0
_SYNTAX = frozenset("\n\r\"'`\\$&|;<>(){}[]*?~#!")
_RESERVED = ("if", "for", "while", "until", "case", "select", "function", "export", "declare", "local")


def understand(
    text: str, cwd: str | None, top: str, variables: dict[str, str] | None = None, *, powershell: bool = False
) -> Line:
    """What a line would do. Nothing is executed, and no input raises."""
    text = text.replace("\0", " ")
    deadline = time.monotonic() + _SECONDS
    line = Line(top)

    def walk(script: str, scope: Scope) -> Stream | None:
        from dd_hooks.shell.walker import Walker

        return Walker(line, script, deadline).walk(scope)

    try:
        if not powershell:
            scope = Scope(cwd, dict(variables or {}))
            if _is_plain(text):
                _follow_plain(line, text, scope, walk)
            else:
                walk(text, scope)
            # A line that waits for its jobs, or ends them, leaves none behind.
            line.background &= not any(
                c.words and c.words[0].value in ("wait", "kill") for c in line.commands
            )
            return line
    except (TooComplex, RecursionError):
        line = Line(top)
        line.followed = False
    from dd_hooks.shell.rough import follow_roughly

    # One byte a character, so that the tokens' spans hold.
    tokens = follow_roughly(line, text, Scope(cwd, {}))
    line.scripts.insert(0, Script(text.encode("ascii", "replace"), (0, len(text)), tokens))
    return line


def _is_plain(text: str) -> bool:
    """Whether splitting at blanks is all that bash would do, so that the grammar need not be loaded."""
    first = "".join(text.split(None, 1)[:1])
    return (
        len(text) < 10_000
        and text.isascii()
        and text.isprintable()
        and _SYNTAX.isdisjoint(text)
        and "=" not in first
        and first not in _RESERVED
    )


def _follow_plain(line: Line, text: str, scope: Scope, walk: RunScript) -> None:
    from dd_hooks.shell.rough import follow_words

    words, at = [], 0
    for value in text.split():
        at = text.index(value, at) + len(value)
        words.append(Word(value, Token(value, (at - len(value), at))))
    line.scripts.append(Script(text.encode(), (0, len(text)), [word.token for word in words]))
    if words:
        follow_words(line, words, scope, walk, None)
