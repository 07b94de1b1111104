"""The commands that git runs for its caller."""

from __future__ import annotations

import os

from dd_hooks.shell.model import UNKNOWN
from dd_hooks.shell.options import Options
from dd_hooks.shell.programs import PROGRAMS, program_named
from dd_hooks.shell.use import mark_prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.model import Word
    from dd_hooks.shell.use import Use

    Scripts = list[tuple[str, str | None]]  # shell source, and its folder if that is known


def git_scripts(use: Use) -> Scripts:
    """Their words become prose where they stand, as those of `sh -c` do."""
    if use.name == "git":
        return _alias(use)
    if use.name == "git submodule":
        command = _after_verb(use.arguments, "foreach")
        # Only the first word is shell source.
        return [(f"{mark_prose(command[:1])} {_quoted(use, command[1:])}", None)] if command else []
    if use.name == "git bisect":
        command = _after_verb(use.arguments, "run")
        return [(_quoted(use, command), checkout_top(use))] if command else []
    folder = None if use.name == "git filter-branch" else checkout_top(use)  # that works in a scratch folder
    return [(mark_prose([word]), folder) for word in use.options.values(use.program.runs)]


def checkout_top(use: Use) -> str | None:
    if use.scope.cwd is None:
        return None
    folder = start = os.path.normpath(use.scope.cwd)
    while folder != use.line.top and not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return start
        folder = os.path.dirname(folder)
    return folder


def _after_verb(words: list[Word], verb: str) -> list[Word]:
    words = _past_flags(words)
    return _past_flags(words[1:]) if words and words[0].value == verb else []


def _past_flags(words: list[Word]) -> list[Word]:
    return words[next((at for at, word in enumerate(words) if word.value[:1] != "-"), len(words)) :]


def _alias(use: Use) -> Scripts:
    """One that the line itself defines. Git ignores an alias with the name of a command."""
    options = Options(program_named("git"), use.arguments, stop_at_operand=True)
    called, settings = use.arguments[options.used :], options.values(["-c"])
    if not called or f"git {called[0].value}" in PROGRAMS:
        return []
    key = f"alias.{called[0].value}=".lower()
    definitions = [word for word in settings if word.value.lower().startswith(key)]
    if not definitions:
        return []
    text, arguments = mark_prose(definitions[-1:])[len(key) :], _quoted(use, called[1:])
    if text.startswith("!"):
        return [(f"{text[1:]} {arguments}", checkout_top(use))]
    others = "".join(f" -c {_quoted(use, [word])}" for word in settings if word not in definitions)
    return [(f"git{others} {text} {arguments}", use.scope.cwd)]


def _quoted(use: Use, words: list[Word]) -> str:
    mark_prose(words)
    return " ".join(_quote(value) for word in words for value in use.scope.expand(word))


def _quote(value: str) -> str:
    if value and all(char.isalnum() or char in "-_./=:@,+" for char in value):
        return value
    return "'" + value.replace("'", "'\\''").replace(UNKNOWN, f"'\"{UNKNOWN}\"'") + "'"
