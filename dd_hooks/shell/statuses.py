"""What a line's exit status shows of one of its commands."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from dd_hooks.shell.model import Command, Line

    # If the line fails: the command failed; it failed, never ran or was followed by a failure; who knows.
    # "by_host" is possible too, but a pass proves nothing: only some hosts report `$LASTEXITCODE`.
    Blame = Literal["certain", "possible", "by_host", "none"]

_NEVER_FAILING = frozenset(
    """tail head cat tee wc sort uniq cut sed awk tr echo printf true : set Select-Object Select-String
    Where-Object Sort-Object Measure-Object Tee-Object Out-String Out-Null Out-Host
    Write-Output Write-Host""".split()
)


def blame_for_failure(line: Line, command: Command) -> Blame:
    if command.hides_status and command.sets_exit_code:
        return "by_host"
    if command.hides_status and not ("pipefail" in _shell_options(line) or _exits_on_error(line)):
        # If `a && b | tail` fails, then `a` did, and `b` never started.
        later = line.commands[line.commands.index(command) + 1 :]
        is_skipped = command.is_conditional and not any(
            _can_fail(each) for each in later if not each.hides_status
        )
        return "possible" if is_skipped else "none"
    others = [each for each in line.commands if each is not command and not each.hides_status]
    return "possible" if any(_can_fail(each) and each.role != "cd" for each in others) else "certain"


def may_be_skipped(line: Line, command: Command) -> bool:
    """On a line that failed: whether an earlier failure could have kept it from starting."""
    if not (command.is_conditional or _exits_on_error(line)):
        return False
    earlier = line.commands[: line.commands.index(command)]
    return any(_can_fail(each) and each.role != "cd" for each in earlier)


def sources_of_failure(line: Line) -> list[Command]:
    """Those from which a failure in the line's output could have come. A pipeline counts once."""
    filters = [each for stages in line.pipelines for each in stages[1:]]
    return [each for each in line.commands if _can_fail(each) and each.role != "cd" and each not in filters]


def guards(line: Line, first: Command, second: Command) -> bool:
    """Whether `second` runs only if `first` succeeds."""
    if first.after_success_of is not None and second.after_success_of is not None:
        return first in second.after_success_of
    if any(first in stages[:-1] for stages in line.pipelines) and "pipefail" not in _shell_options(line):
        return False
    between = line.commands[line.commands.index(first) + 1 : line.commands.index(second) + 1]
    if any(first in each.after_failure_of for each in between):
        return any(first in each.after_failure_of and _program(each) == "exit" for each in between)
    piped = [each for stages in line.pipelines if first in stages for each in stages]
    return _exits_on_error(line) or all(
        each.is_conditional or each.runs_script or each in piped for each in between
    )


def _exits_on_error(line: Line) -> bool:
    options = _shell_options(line)
    letters = "".join(option for option in options if option.startswith("-") and option[1:].isalpha())
    return "e" in letters or "errexit" in options


def _shell_options(line: Line) -> list[str]:
    """What `set` and the shells are given before any script or operand."""
    options: list[str] = []
    for command in line.commands:
        if _program(command) not in ("set", "bash", "sh"):
            continue
        for before, word in zip(command.words, command.words[1:], strict=False):
            follows_dash_o = before.value.startswith("-") and before.value.endswith("o")
            if not (follows_dash_o or word.value.startswith(("-", "+"))):
                break
            options.append(word.value)
    return options


def _can_fail(command: Command) -> bool:
    return bool(command.words) and not command.runs_script and _program(command) not in _NEVER_FAILING


def _program(command: Command) -> str:
    return command.words[0].value if command.words else ""
