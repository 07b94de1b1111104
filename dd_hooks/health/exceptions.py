"""Which exception to a check may be advised: one that leaves it what it names, and most of what it covers."""

import posixpath
import re
from collections import Counter

from dd_hooks.engine.compile.globs import compile_globs
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.globs import excludes, matches
from dd_hooks.memory.repository import Repository

_GLOB_SYNTAX = re.compile(r"[][*?{}\\!]")


def safe_exception(check: Check, paths: list[str], package: str, repository: Repository) -> str:
    """A glob for most of `paths`, where the check was ignored, as its store would spell it. Empty if none."""
    reach = repository.reach(check["paths"])
    # Files that were made against the check say nothing of what it is there for.
    made = repository.untracked.intersection(paths)
    for candidate in _candidates(paths):
        if candidate.startswith(package) and all(
            _leaves_most(candidate, covered, made)
            for glob in check["paths"]
            if (covered := _covered(check, reach[glob["text"]] + [p for p in paths if matches(glob, p)]))
        ):
            return candidate.removeprefix(package)
    return ""


def _covered(check: Check, paths: list[str]) -> set[str]:
    return {path for path in paths if not excludes(check["not_paths"], path)}


def _candidates(paths: list[str]) -> list[str]:
    """The folder, and then the file, in which over half of them are."""
    plain = [path for path in paths if not _GLOB_SYNTAX.search(path)]
    folders = [f"{folder}/*" for folder in map(posixpath.dirname, plain) if folder]
    return [glob for glob, count in Counter(folders + plain).items() if count > len(paths) / 2]


def _leaves_most(exception: str, covered: set[str], made: set[str]) -> bool:
    globs = compile_globs([exception])
    taken = {path for path in covered if excludes(globs, path)}
    return not taken or len(taken - made) < len(covered - taken)
