"""The file filters of grep, ripgrep and git grep."""

from __future__ import annotations

import os

from dd_hooks.engine.file_filter import FileFilter, without_braces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.model import Word
    from dd_hooks.shell.use import Use

_SPELLINGS = {
    "--include": "{}",
    "--exclude": "!{}",
    "--exclude-dir": "!{}/",
    "-g": "{}",
    "--glob": "{}",
    "--iglob": "{}",
}
_SHORT_MAGIC = {"!": "exclude", "^": "exclude", "/": "top"}


def new_filter(use: Use, places: list[Word], globs: list[str]) -> FileFilter:
    here = use.scope.path(".")
    folders = use.paths(places) if places else [here] if here else []
    return FileFilter(folders, here or "", globs)


def depth_in(values: list[str]) -> int | None:
    return int(values[-1]) if values and values[-1].isdecimal() and len(values[-1]) < 9 else None


def grep_filter(use: Use, places: list[Word]) -> FileFilter:
    globs = [_SPELLINGS[flag].format(word.value) for flag, word in use.options.in_order(*_SPELLINGS)]
    found = new_filter(use, places, without_braces(globs) if use.name == "rg" else globs)
    found.ignores_case = use.options.has("--iglob", "--glob-case-insensitive")
    if use.name == "rg":
        found.depth = depth_in([word.value for word in use.options.values(["-d", "--max-depth"])])
    return found


def pathspec_filters(use: Use, pathspecs: list[Word]) -> list[FileFilter]:
    """One for each pathspec that includes files. An exclusion wins wherever it stands."""
    here = use.scope.path(".")
    if here is None:
        return []
    filters, exclusions = [], []
    for word in pathspecs:
        magic, path = _magic(word.value)
        whole = os.path.normpath(os.path.join(use.line.top if "top" in magic else here, path))
        path = whole.removeprefix(use.line.top).replace(os.sep, "/")
        glob = path if "glob" in magic else across_folders(path)
        if "exclude" in magic:
            exclusions.append("!" + glob)
        elif whole.startswith(os.path.join(use.line.top, "")):
            filters.append(FileFilter([use.line.top], use.line.top, [glob]))
            filters[-1].ignores_case = "icase" in magic
    for each in filters:
        each.globs += exclusions
    return filters


def across_folders(pattern: str) -> str:
    """The glob for a pattern whose `*` also matches slashes."""
    parts = pattern.split("/")
    return "/".join(f"**/{part}" if part.startswith("*") else part for part in parts)


def _magic(pathspec: str) -> tuple[list[str], str]:
    if pathspec.startswith(":("):
        names, _, path = pathspec[2:].partition(")")
        return names.split(","), path
    if not pathspec.startswith(":"):
        return [], pathspec
    path = pathspec[1:].lstrip("!^/")
    return [_SHORT_MAGIC[sign] for sign in pathspec[1 : len(pathspec) - len(path)]], path.removeprefix(":")
