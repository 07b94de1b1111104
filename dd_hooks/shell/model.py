"""What is learned about a command line."""

from __future__ import annotations

import os

from dd_hooks.engine.call import FileEdit
from dd_hooks.engine.paths import is_absolute, native_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.engine.actions import Invocation
    from dd_hooks.engine.file_filter import FileFilter, LineFilter
    from dd_hooks.shell.spellings import CommandTexts

    # They are worked out only for a project that protects files from reading.
    Filters = Callable[[], list[FileFilter]]
    LineFilters = Callable[[], list[LineFilter]]

UNKNOWN = "\0"  # stands for text that only running the line would reveal
LONGEST_COMMAND = 1024 * 1024
MOST_GLOB_MATCHES = 500


class Token:
    """A stretch of the line as it was typed."""

    __slots__ = ("message_at", "nested", "prose", "span", "typed")

    def __init__(self, typed: str, span: tuple[int, int] = (0, 0), prose: bool = False) -> None:
        self.typed, self.span, self.prose = typed, span, prose
        # Substitutions within `typed`; they are commands of their own.
        self.nested: list[tuple[int, int]] = []
        self.message_at: int | None = None  # where a message starts in it: `-m"Fix"` has a flag first


class Word:
    """An argument as the program receives it."""

    __slots__ = ("pattern", "token", "value")

    def __init__(self, value: str, token: Token | None = None, pattern: str = "") -> None:
        self.value, self.token = value, token or Token(value)
        self.pattern = pattern  # set when the shell would expand it as a glob


class Stream:
    """What flows down a pipe, as far as the line itself spells it out."""

    __slots__ = ("exact", "text", "tokens")

    def __init__(self, text: str = "", tokens: list[Token] | None = None, exact: bool = False) -> None:
        self.text, self.tokens, self.exact = text, tokens or [], exact and UNKNOWN not in text


class Scope:
    """What a subshell has its own copy of. `cwd` is None when it cannot be known."""

    __slots__ = ("cwd", "earlier_folders", "remote", "variables")

    def __init__(self, cwd: str | None, variables: dict[str, str], remote: bool = False) -> None:
        self.cwd, self.variables = cwd, variables
        self.remote = remote  # in a container or on another machine, where no path is the project's
        self.earlier_folders: list[str | None] = []

    def copy(self) -> Scope:
        return Scope(self.cwd, dict(self.variables), self.remote)

    def path(self, name: str) -> str | None:
        if self.remote or not name or UNKNOWN in name:
            return None
        name = native_path(name, self.cwd or "")
        if is_absolute(name):
            return name
        return None if self.cwd is None else os.path.join(self.cwd, name)

    def expand(self, word: Word) -> list[str]:
        """The names that a glob stands for; the word itself if it is none or matches nothing."""
        if not word.pattern or self.path(word.value) is None:
            return [word.value]
        from dd_hooks.shell.wildcards import matching_names

        pattern = native_path(word.pattern, self.cwd or "")
        try:
            first = zip(range(MOST_GLOB_MATCHES), matching_names(pattern, self.cwd), strict=False)
            return sorted(name for _, name in first) or [word.value]
        except (OSError, ValueError, RecursionError):
            return [word.value]


class Effect:
    """A read, load, search, edit, write or remove. A load takes a file's text without showing it.

    `path` is absolute; empty for a search of an unknown place.
    """

    __slots__ = ("background", "content", "is_vague", "kind", "path", "text")

    def __init__(self, kind: str, path: str, text: str = "", content: str | None = None) -> None:
        self.kind, self.path, self.text = kind, path, text
        self.content = content  # exactly what a write stores or an edit appends, where that is known
        self.background = False
        self.is_vague = False  # the file is only summed up, or only some of the folder is removed

    def as_edit(self) -> FileEdit:
        if self.kind == "write":
            return FileEdit(self.path, content=self.content)
        edit = FileEdit(self.path)
        edit.appended = self.content
        edit.deletes = self.kind == "remove"
        return edit


class Command:
    """One simple command."""

    def __init__(self, tokens: list[Token], words: list[Word], scope: Scope) -> None:
        self.tokens, self.words, self.scope = tokens, words, scope
        self.programs: list[int] = []  # positions in `words`: each wrapper, and what it runs
        self.fed: list[Token] = []  # the bodies of its heredocs
        self.stdin: Stream | None = None
        self.code: list[str] = []  # text that it hands to an interpreter
        self.role = ""  # of the program that runs in the end
        self.folder = scope.cwd  # in which that runs
        self.is_elsewhere = False  # that folder is known to be no part of the project's repository
        self.runs_script = False  # and the commands of that script are listed by themselves
        self.effects_before = 0  # how many of the line's effects come before it
        self.hides_status = False  # a pipe or a later command keeps its status from being the line's
        self.is_conditional = False  # it stands after `&&`
        self.spellings: list[Invocation] | None = None  # once they have been worked out
        self.after_failure_of: list[Command] = []  # those before the `||` that it stands after
        self.after_success_of: list[Command] | None = None  # in PowerShell: those known to have passed
        self.sets_exit_code = False  # in PowerShell: its failure would be in `$LASTEXITCODE` at the end
        self.is_only_defined = False  # in a function's body; where that is called, it is listed again
        self.background = False

    def without_words(self, folder: str) -> Command:
        """A stand-in that runs nothing, and only has this command's effects and its place in the line."""
        stand_in = Command([], [], Scope(folder, {}))
        stand_in.effects_before = self.effects_before
        stand_in.is_conditional = self.is_conditional
        stand_in.after_failure_of = self.after_failure_of
        stand_in.after_success_of = self.after_success_of
        return stand_in


def hide_status(commands: list[Command]) -> None:
    for command in commands:
        command.hides_status = True


class Script:
    """Shell source: the line itself, a substitution, or text handed to a shell."""

    __slots__ = ("source", "span", "tokens")

    def __init__(self, source: bytes, span: tuple[int, int], tokens: list[Token]) -> None:
        self.source, self.span, self.tokens = source, span, tokens


class Line:
    def __init__(self, top: str) -> None:
        self.top = top  # of the git checkout, which is where `REVISION:path` starts
        self.commands: list[Command] = []
        self.pipelines: list[list[Command]] = []
        self.scripts: list[Script] = []
        self.effects: list[Effect] = []
        self.filters: list[Filters] = []  # of searches that show the text of files
        # For each read of files whose names only running it would reveal, the lines that it takes.
        self.unnamed_reads: list[LineFilters] = []
        self.writes_unnamed = False  # it may change files that it does not name
        self.background = False
        self.commits = False
        # If git replaces files: its commands, and the revisions that it may take them from.
        self.git_sources: list[str] | None = None
        self.at_risk: set[str] = set()  # at or under these paths, files may change in ways not followed
        self.texts: CommandTexts | None = None  # once they have been worked out
        self.sweeps = False  # git may take ignored files away, without naming them
        self.followed = True  # false when only its words could be taken
        self._whole: Line | None = None

    @property
    def whole(self) -> Line:
        """The line of which this is a part, or else itself. Positions of effects refer to that."""
        return self._whole or self

    def only(self, commands: list[Command]) -> Line:
        """A copy with just these of its commands, and the pipelines that start with one."""
        copy = Line(self.top)
        vars(copy).update(vars(self))
        copy._whole = self.whole
        copy.commands = commands
        copy.texts = None
        copy.pipelines = [stages for stages in self.pipelines if stages and stages[0] in commands]
        return copy

    def done_by(self, commands: list[Command]) -> Line:
        """The part that these of its commands make up, without the effects of the others."""
        line = self.only(commands)
        line.effects = []
        for command in commands:
            line.effects += self.effects_of(command)
        if self.commands[-1] not in commands:
            line.scripts = []
        if self._has_a_search() and not line._has_a_search():
            line.filters = []
        return line

    def _has_a_search(self) -> bool:
        return any(effect.kind == "search" for effect in self.effects)

    def confined_to(self, folder: str, holds: Callable[[str | None], bool]) -> Line:
        """The part that happens in one place. `holds` says whether a path lies there."""
        commands = []
        for command in self.commands:
            if holds(command.folder):
                commands.append(command)
            elif any(holds(effect.path) for effect in self.effects_of(command) if effect.path):
                commands.append(command.without_words(folder))
        frame = self.only(commands)
        frame._whole = None  # since the whole line lacks the commands without words
        line = frame.only(commands)
        line.effects = [effect for effect in self.effects if holds(effect.path)]
        line.at_risk = set(filter(holds, self.at_risk))
        return line

    def effects_between(self, start: int, end: int | None) -> list[Effect]:
        effects = self.whole.effects[start:end]
        if self._whole is None:
            return effects
        own = set(self.effects)
        return [effect for effect in effects if effect in own]

    def effects_of(self, command: Command) -> list[Effect]:
        commands = self.whole.commands
        later = commands[commands.index(command) + 1 :]
        return self.effects_between(command.effects_before, later[0].effects_before if later else None)

    def may_write(self) -> bool:
        """What git alone brings is not the agent's writing."""
        return self.writes_unnamed or bool(self.changes())

    def may_publish(self) -> bool:
        """A quick look for `git commit`, `git push` and `gh pr create`."""
        words = (word.value for command in self.commands for word in command.words)
        return not {"commit", "push", "create"}.isdisjoint(words)

    def changes(self) -> list[Effect]:
        return [effect for effect in self.effects if effect.kind in ("edit", "write", "remove")]
