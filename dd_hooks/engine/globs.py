"""Matching compiled globs. Only the general shape needs a regular expression."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Glob

IGNORE_CASE = sys.platform in ("win32", "darwin")
HOME = "~/"  # what starts so lies outside the project, and only a glob that starts so matches it
EVERY_FILE: Glob = {
    "text": "**/*",
    "shape": "name",
    "folder": "",
    "deep": True,
    "pieces": ["", ""],
    "regex": "",
}
_STARS_SAFE_WITHOUT_TIMEOUT = 5  # backtracking grows as the path's length to the power of the stars


def comparable(path: str) -> str:
    """The spelling in which globs and paths meet."""
    if not path.isascii():
        import unicodedata

        path = unicodedata.normalize("NFC", path)
    return path.lower() if IGNORE_CASE else path


def matches(glob: Glob, path: str) -> bool:
    """Whether a file is matched, or a folder lies at or under the literal folders of a wildcard glob."""
    path = comparable(path)
    if glob["shape"] == "literal":
        return glob["text"] == path.removesuffix("/")
    if not path.startswith(glob["folder"]) or (not glob["folder"] and path.startswith(HOME)):
        return False
    if path.endswith("/"):
        return bool(glob["folder"])
    rest = path[len(glob["folder"]) :]
    if glob["shape"] == "name":
        return (glob["deep"] or "/" not in rest) and _matches_name(glob["pieces"], rest.rpartition("/")[2])
    return all(piece in rest for piece in glob["pieces"]) and _matches_regex(glob, path)


def matches_any(globs: list[Glob], path: str) -> bool:
    return any(matches(glob, path) for glob in globs)


def excludes(globs: list[Glob], path: str) -> bool:
    """A folder is excluded only when a file of any name in it would be."""
    return matches_any(globs, path + "\0" if path.endswith("/") else path)


def precision(glob: Glob) -> int:
    """Higher for a glob that says more: any literal path, then by the amount of literal text."""
    literal = len(glob["folder"]) * 2 + sum(map(len, glob["pieces"])) + (not glob["deep"])
    return literal + 1000 if glob["shape"] == "literal" else literal


def _matches_name(pieces: list[str], name: str) -> bool:
    if len(pieces) == 1:
        return name == pieces[0]
    head, tail = pieces
    return name.startswith(head) and name[len(head) :].endswith(tail)


def _matches_regex(glob: Glob, path: str) -> bool:
    if glob["text"].replace("**", "*").count("*") < _STARS_SAFE_WITHOUT_TIMEOUT:
        import re

        return re.match(glob["regex"], path) is not None
    import regex

    try:
        return regex.match(glob["regex"], path, timeout=0.05) is not None
    except TimeoutError:
        return False
