"""The way in: a command line becomes a `Line`."""

from __future__ import annotations

import time

from dd_hooks.shell.dispatch import Dispatch
from dd_hooks.shell.grammar import TooComplex
from dd_hooks.shell.model import Command, Line, Scope, Script, Stream, hide_status
from dd_hooks.shell.plain import Stage, plain_pipelines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.dispatch import RunScript

LONGEST_COMMAND = 1024 * 1024
_SECONDS = 1.0
_NEVER_FAILING = frozenset("tail head cat tee wc sort uniq cut sed awk tr echo printf true :".split())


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
            if pipelines := plain_pipelines(text):
                _follow_plain(line, text, pipelines, scope, walk)
            else:
                walk(text, scope)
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


def _follow_plain(line: Line, text: str, pipelines: list[list[Stage]], scope: Scope, walk: RunScript) -> None:
    typed = [token for stages in pipelines for tokens, _ in stages for token in tokens]
    line.scripts.append(Script(text.encode(), (0, len(text)), typed))
    for stages in pipelines:
        commands, stdin = [Command(tokens, words, scope.copy()) for tokens, words in stages], None
        first_token = commands[0].tokens[0]
        is_conditional = text[: first_token.span[0]].rstrip().endswith("&&")
        if not is_conditional:
            hide_status(line.commands)
        first = len(line.commands)
        for command in commands:
            hide_status(line.commands[first:])
            command.effects_before, first_within = len(line.effects), len(line.commands)
            own = scope.copy() if len(commands) > 1 else scope
            stdin = Dispatch(line, command, walk).run(command.words, 0, own, stdin) or Stream()
            line.commands.append(command)
            for each in line.commands[first_within:]:
                each.is_conditional |= is_conditional
        if len(commands) > 1:
            line.pipelines.append(commands)
