"""The files that `find` removes."""

from __future__ import annotations

import os

from dd_hooks.shell.model import MOST_GLOB_MATCHES, UNKNOWN, Effect
from dd_hooks.shell.wildcards import passes_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.file_filter import FileFilter
    from dd_hooks.shell.find_filters import Branch, Expression
    from dd_hooks.shell.model import Word
    from dd_hooks.shell.use import Use

_MOST_ENTRIES = 5000
_NOT_ENTERED = (".git", "node_modules", ".venv")
_NOT_FOLLOWED = ("-regex", "-iregex", "-empty")  # they pick few files, and we cannot tell which
_NARROWING = ("-name", "-iname", "-path", "-ipath", "-maxdepth", "-prune", *_NOT_FOLLOWED)


def note_removals(use: Use, places: list[Word], expression: Expression) -> None:
    """Each folder goes as a whole, unless tests pick from it. Then the files that pass them are named."""
    branches = expression.removing()
    if not branches:
        return
    first = len(use.line.effects)
    use.change("remove", places)
    if any(_takes_every_file(branch) for branch in branches):
        return
    for effect in use.line.effects[first:]:
        effect.is_vague = True
    for search in expression.filters([branch for branch in branches if _is_followed(branch)]):
        use.line.effects += [Effect("remove", path) for path in _files_found(search)[:MOST_GLOB_MATCHES]]


def _takes_every_file(branch: Branch) -> bool:
    for test, value, is_negated in branch:
        if test in _NARROWING or (test == "-type" and ("f" in value) == is_negated):
            return False
    return True


def _is_followed(branch: Branch) -> bool:
    return not any(test in _NOT_FOLLOWED or UNKNOWN in value for test, value, _ in branch)


def _files_found(search: FileFilter) -> list[str]:
    """The nearest come first, and only so many are looked at."""
    found = []
    pending = [(search.start, search.typed_start, 0)]
    for path, typed, depth in pending:  # it grows as it is walked
        kind = "l" if os.path.islink(path) else "d" if os.path.isdir(path) else "f"
        if any(passes_tests(tests, typed, kind) for tests in search.pruned):
            continue
        if kind != "d":
            if os.path.lexists(path) and passes_tests(search.required, typed, kind):
                found.append(path)
        elif depth != search.depth and len(pending) < _MOST_ENTRIES:
            for name in _names_in(path):
                pending.append((os.path.join(path, name), f"{typed.removesuffix('/')}/{name}", depth + 1))
    return found


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if name not in _NOT_ENTERED)
    except OSError:  # find could not list it either
        return []
