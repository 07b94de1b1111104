"""Which files a `find` expression hands to each of its actions."""

from __future__ import annotations

from dd_hooks.shell.filters import across_folders, depth_in, new_filter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.file_filter import FileFilter
    from dd_hooks.shell.model import Word
    from dd_hooks.shell.use import Use

    Test = tuple[str, str, bool]  # a primary, its value, and whether it is negated
    Branch = list[Test]  # all of which must hold

COMMANDS = ("-exec", "-execdir", "-ok", "-okdir")
_NAMES, _PATHS = ("-name", "-iname"), ("-path", "-ipath", "-wholename")
_MOST_BRANCHES, _MOST_WORDS = 64, 300


class Expression:
    def __init__(self, use: Use, places: list[Word], start: int) -> None:
        """It is the arguments from `start` on."""
        self._use, self._places, self._at = use, places, start
        self._values = [word.value for word in use.arguments]
        self._branches = self._either() if len(self._values) <= _MOST_WORDS else []

    def given_to(self, command_at: int) -> list[FileFilter]:
        return self._filters([each for each in self._branches if ("-exec", str(command_at), False) in each])

    def printed(self) -> list[FileFilter]:
        acting = [each for each in self._branches if _values(each, "-print", "-print0", "-exec")]
        if not acting:
            return self._filters(self._branches)
        return self._filters([each for each in acting if _values(each, "-print", "-print0")])

    def _filters(self, branches: list[Branch]) -> list[FileFilter]:
        pruned = [glob for each in self._branches if _values(each, "-prune") for glob in _globs(each)]
        depths = [value for each in self._branches for value in _values(each, "-maxdepth")]
        filters = []
        for branch in branches:
            if (globs := _globs(branch)) and "d" not in _values(branch, "-type"):
                excluded = ["!" + glob for glob in _globs(branch, negated=True) + pruned]
                found = new_filter(self._use, self._places, globs + excluded)
                found.required, found.depth = globs, depth_in(depths)
                found.ignores_case = bool(_values(branch, "-iname", "-ipath"))
                filters.append(found)
        return filters

    def _either(self) -> list[Branch]:
        """Up to a closing parenthesis."""
        done: list[Branch] = []
        current: list[Branch] = [[]]
        while (word := self._next()) not in (")", None):
            if word in ("-o", "-or", ","):
                done, current = done + current, [[]]
            else:
                tests = self._term(word)
                current = [branch + more for branch in current for more in tests][:_MOST_BRANCHES]
        return done + current

    def _term(self, word: str | None) -> list[Branch]:
        if word in ("!", "-not"):  # exact for one test or alternatives; otherwise it excludes too much
            branches = self._term(self._next())
            return [[(name, value, not negated) for each in branches for name, value, negated in each]]
        if word == "(":
            return self._either()
        if word in COMMANDS:
            command_at = self._at
            while self._next() not in (";", "+", None):
                pass
            return [[("-exec", str(command_at), False)]]
        value = self._next() if word in (*_NAMES, *_PATHS, "-type", "-maxdepth") else ""
        return [[(word or "", value or "", False)]]

    def _next(self) -> str | None:
        self._at += 1
        return self._values[self._at - 1] if self._at <= len(self._values) else None


def _values(branch: Branch, *primaries: str, negated: bool = False) -> list[str]:
    return [value for name, value, is_negated in branch if name in primaries and is_negated == negated]


def _globs(branch: Branch, *, negated: bool = False) -> list[str]:
    """A path's leading `*` may stand for the `.` alone."""
    paths = [
        "*" + path if path.startswith("*/") else path.removeprefix("./")
        for path in _values(branch, *_PATHS, negated=negated)
    ]
    return _values(branch, *_NAMES, negated=negated) + ["/" + across_folders(path) for path in paths]
