"""What a command printed, as an action. None of it is kept."""

from __future__ import annotations

from dd_hooks.engine.actions import Action

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.model import Command, Line


_AT_EACH_END = 16_000
_SHOWING_ROLES = "cat view script git_view git_log grep ripgrep git_grep fd find list ours".split()
_SILENT_ROLES = "cd echo printf filter forget tee mention xargs".split()
_SILENT_PROGRAMS = "true : test [ pwd sleep date set export local declare exit wait".split()


def output_action(line: Line, printed: list[str]) -> Action:
    from dd_hooks.shell.texts import invocations

    text = "\n".join(_without_colours(_head_and_tail(each)) for each in printed)
    action = Action("output", [], text, [each for command in line.commands for each in invocations(command)])
    action.needs_naming = not any(map(has_own_output, line.commands))
    return action


def has_own_output(command: Command) -> bool:
    """What a viewer or a searcher prints is some file's text, and no news."""
    if not command.words or command.words[0].value in _SILENT_PROGRAMS:
        return False
    return command.role not in (*_SHOWING_ROLES, *_SILENT_ROLES) and not command.runs_script


def _head_and_tail(text: str) -> str:
    return text if len(text) <= 2 * _AT_EACH_END else f"{text[:_AT_EACH_END]}\n{text[-_AT_EACH_END:]}"


def _without_colours(text: str) -> str:
    first, *rest = text.split("\x1b[")
    return first + "".join(piece.lstrip("0123456789;?")[1:] for piece in rest)
