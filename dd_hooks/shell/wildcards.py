"""Expanding a shell's glob. The `glob` module imports `re`, which costs half of a Python start."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.engine.file_filter import PathTest


def matching_names(pattern: str, folder: str | None) -> Iterator[str]:
    """As `glob.iglob` gives them. Only `*` in a tidy path is done here."""
    parts = pattern.removeprefix("/").split("/")
    if "?" in pattern or "[" in pattern or "" in parts or os.sep != "/":
        from glob import iglob

        return iglob(pattern, root_dir=folder)
    return _below(folder or ".", "/" if pattern.startswith("/") else "", parts)


def _below(folder: str, found: str, parts: list[str]) -> Iterator[str]:
    part, *rest = parts
    names = _fitting(os.path.join(folder, found), part) if "*" in part else [part]
    for name in names:
        if rest:
            yield from _below(folder, f"{found}{name}/", rest)
        elif "*" in part or os.path.lexists(os.path.join(folder, found + name)):
            yield found + name


def _fitting(folder: str, part: str) -> list[str]:
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    pieces, shows_hidden = part.split("*"), part.startswith(".")
    return [name for name in names if (shows_hidden or not name.startswith(".")) and _fits(name, pieces)]


def name_fits(name: str, pattern: str) -> bool:
    """As in a search's filter, where `*` matches a leading dot too."""
    if "?" in pattern or "[" in pattern:
        from fnmatch import fnmatchcase

        return fnmatchcase(name, pattern.replace("[^", "[!"))
    return _fits(name, pattern.split("*")) if "*" in pattern else name == pattern


def passes_tests(tests: list[PathTest], path: str, kind: str) -> bool:
    """The path is spelt as `find` would print it, and the kind is a letter of its `-type`."""
    for test, value, is_negated in tests:
        subject = path if test.endswith("path") else os.path.basename(path)
        if test == "-type":
            holds = kind in value
        elif test.startswith("-i"):
            holds = name_fits(subject.lower(), value.lower())
        else:
            holds = name_fits(subject, value)
        if holds == is_negated:
            return False
    return True


def _fits(name: str, pieces: list[str]) -> bool:
    first, *middle, last = pieces
    if not name.startswith(first):
        return False
    rest = name[len(first) :]
    for piece in middle:
        if (at := rest.find(piece)) < 0:
            return False
        rest = rest[at + len(piece) :]
    return rest.endswith(last)
