"""A followed line as triggers and command checks see it."""

from __future__ import annotations

import os

from dd_hooks.engine.actions import Invocation
from dd_hooks.engine.paths import is_on_another_share
from dd_hooks.engine.phrases import base_name, following_positions, is_flag
from dd_hooks.shell.model import UNKNOWN
from dd_hooks.shell.programs import PARENTS
from dd_hooks.shell.spellings import CommandTexts, Spelling
from dd_hooks.shell.synonyms import other_spellings
from dd_hooks.shell.use import is_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dd_hooks.shell.model import Command, Line, Script, Token
    from dd_hooks.shell.spellings import Stretch

    Piece = tuple[str, list[Stretch]]  # text, and the prose in it

_CODE_BREAKS = {ord(char): " " for char in "\"'`()[]{},"} | {ord(char): "\n" for char in ";|&"}
_MOST_PATH_ARGUMENTS = 200
_SUBSTITUTIONS = ("$(", "`", "<(")


def typed_text(command: Command) -> str:
    return "".join(text for text, _ in _typed(command))


def spellings(command: Command) -> list[Invocation]:
    """As it was typed, then in the other ways that mean the same."""
    if command.spellings is None:
        words = [UNKNOWN if word.token.prose else word.value for word in command.words]
        typed = Invocation(words, tuple(command.programs))
        command.spellings = [typed]
        if len(words) <= _MOST_PATH_ARGUMENTS:
            command.spellings += other_spellings(typed)
    return command.spellings


def invocations(command: Command) -> list[Invocation]:
    own = spellings(command)
    words = own[0].words
    assignments = [token.typed for token in command.tokens if token.typed.partition("=")[0].isidentifier()]
    leading = [typed for typed in assignments if "=" in typed and typed not in words]
    code = [row.split() for text in command.code for row in text.translate(_CODE_BREAKS).split("\n")]
    return [*own, *(Invocation(row) for row in [leading, *code] if row)]


def path_arguments(command: Command) -> list[str]:
    """The absolute paths that a command's arguments appear to name."""
    paths = []
    for at, word in enumerate(command.words[:_MOST_PATH_ARGUMENTS]):
        if word.token.prose or "://" in word.value or (at == 0 and "/" not in word.value):
            continue
        for value in command.scope.expand(word):
            name = value.partition("=")[2] if is_flag(value) else value
            name = name.partition("::")[0].removesuffix("...")  # pytest's and Go's ways to name tests
            if is_on_another_share(name, command.scope.cwd or ""):
                continue
            path = command.scope.path(name)
            if path and (os.path.lexists(path) or ("/" in name and " " not in name) or is_file(path)):
                paths.append(path)
    return paths


def command_texts(line: Line) -> CommandTexts:
    groups = []
    for command in line.commands:
        forms = [_typed(command), *(_plain(command, at) for at in command.programs)]
        forms += [
            _typed(command, command.words[at].token) for at in command.programs if at < len(command.words)
        ]
        group = {spelling.text: spelling for spelling in map(_spelling, forms)}
        for spelling in map(_spelling, _with_options_last(command)):
            spelling.is_reordered = True
            group.setdefault(spelling.text, spelling)
        groups.append(list(group.values()))
    for pipeline in line.pipelines:
        typed = [_typed(command, with_input=False) for command in pipeline]
        plain = [_plain(command, (command.programs or [0])[-1]) for command in pipeline]
        groups.append([_spelling(_separated(stages, " | ")) for stages in (typed, plain)])
    return CommandTexts(groups, [_spelling(_script_pieces(script)) for script in line.scripts])


def _spelling(pieces: Iterable[Piece]) -> Spelling:
    texts, prose, at = [], [], 0
    for text, stretches in pieces:
        texts.append(text)
        prose += [(at + start, at + end, is_message) for start, end, is_message in stretches]
        at += len(text)
    return Spelling("".join(texts), prose)


def _separated(groups: list[list[Piece]], separator: str) -> list[Piece]:
    return [piece for group in groups for piece in [(separator, []), *group]][1:]


def _piece(token: Token) -> Piece:
    if token.prose:
        return _as_prose(token.typed, token.message_at)
    stretches = []
    for start, end in token.nested:
        stretches.append((start, end, False))
        if token.typed.startswith(_SUBSTITUTIONS, start):
            stretches += _flags_between(token.typed, start, end)
    return token.typed, stretches


def _flags_between(text: str, start: int, end: int) -> list[Stretch]:
    """Those of an inner command. They count as messages, so that the outer one is not taken to have them."""
    flags = []
    for word in text[start:end].split(" "):
        if is_flag(word):
            flags.append((start, start + len(word.partition("=")[0]), True))
        start += len(word) + 1
    return flags


def _as_prose(text: str, message_at: int | None) -> Piece:
    stretches = [(0, len(text), False)]
    if message_at is not None:
        stretches.append((message_at, len(text), True))
    return text, stretches


def _typed(command: Command, first: Token | None = None, with_input: bool = True) -> list[Piece]:
    tokens = command.tokens[command.tokens.index(first) if first in command.tokens else 0 :]
    pieces: list[Piece] = []
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if previous is not None and (previous.span[1] != token.span[0] or token.span == (0, 0)):
            pieces.append((" ", []))
        pieces.append(_piece(token))
    return _separated([pieces, *([_piece(body)] for body in command.fed if with_input)], "\n")


def _plain(command: Command, start: int) -> list[Piece]:
    """From one program on: without quotes, with variables filled in, and the program by its base name."""
    groups: list[list[Piece]] = []
    for word in command.words[start:]:
        text = word.value.replace(UNKNOWN, "") if groups else _without_version(base_name(word.value))
        groups.append([_as_prose(text, word.token.message_at) if word.token.prose else (text, [])])
    return _separated(groups, " ")


def _with_options_last(command: Command) -> list[list[Piece]]:
    """`git -C api stash drop` as `git stash drop -C api`. Any option may or may not take a value."""
    if len(command.words) > _MOST_PATH_ARGUMENTS:
        return []
    forms = []
    for start in command.programs:
        pieces = _plain(command, start)[::2]
        words = [text for text, _ in pieces]
        if not words or not (words[0] in PARENTS or command.role == "other"):
            continue
        for subcommands in _subcommand_positions(words):
            if subcommands != list(range(len(subcommands))):
                rest = [*range(subcommands[-1] + 1, len(words)), *range(subcommands[-1])]
                order = subcommands + [at for at in rest if at not in subcommands]
                forms.append(_separated([[pieces[at]] for at in order], " "))
    return forms


def _subcommand_positions(words: list[str]) -> list[list[int]]:
    found = [[0]]
    for positions in found:  # it grows as it is walked
        if len(positions) >= 4 or len(found) >= 30:
            continue
        for at in following_positions(words, positions[-1]):
            if words[at].replace("-", "").replace(":", "").replace("_", "").isalnum():
                found.append([*positions, at])
    return found


def _script_pieces(script: Script) -> list[Piece]:
    pieces: list[Piece] = []
    at, end = script.span
    message_starts = {token.span: token.message_at for token in script.tokens if token.prose}
    for low, high in [*sorted(message_starts), (end, end)]:
        if high > at or low == end:
            message_at = message_starts.get((low, high))
            low = max(low, at)
            prose = script.source[low:high].decode("utf-8", "replace")
            pieces += [(script.source[at:low].decode("utf-8", "replace"), []), _as_prose(prose, message_at)]
            at = high
    return pieces


def _without_version(program: str) -> str:
    return program.partition("@")[0] or program
