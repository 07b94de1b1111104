"""The way in: a command line becomes a `Line`."""

from __future__ import annotations

import time

from dd_hooks.shell.grammar import TooComplex
from dd_hooks.shell.model import Command, Line, Scope, Script
from dd_hooks.shell.walker import Walker

_SECONDS = 1.0
_NEVER_FAILING = frozenset("tail head cat tee wc sort uniq cut sed awk tr echo printf true :".split())


def understand(
    text: str, cwd: str | None, top: str, variables: dict[str, str] | None = None, *, powershell: bool = False
) -> Line:
    """What a line would do. Nothing is executed, and no input raises."""
    text = text.replace("\0", " ")
    deadline = time.monotonic() + _SECONDS
    line = Line(top)

    try:
        if not powershell:
            Walker(line, text, deadline).walk(Scope(cwd, dict(variables or {})))
            # A line that waits for its jobs, or ends them, leaves none behind.
            line.background &= not any(
                c.words and c.words[0].value in ("wait", "kill") for c in line.commands
            )
            _reveal_skipped(line.commands)
            return line
    except (TooComplex, RecursionError):
        line = Line(top)
        line.followed = False
    from dd_hooks.shell.rough import follow_roughly

    # One byte a character, so that the tokens' spans hold.
    tokens = follow_roughly(line, text, Scope(cwd, {}))
    line.scripts.insert(0, Script(text.encode("ascii", "replace"), (0, len(text)), tokens))
    return line


def _reveal_skipped(commands: list[Command]) -> None:
    """If `a && b | tail` fails, then `a` did, and `b` never started."""
    for command in reversed(commands):
        if command.hides_status:
            command.hides_status = not command.is_conditional
        elif command.words and not command.runs_script and command.words[0].value not in _NEVER_FAILING:
            return  # the failure may be this one's, whatever ran before it
