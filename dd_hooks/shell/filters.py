"""The files that grep, ripgrep, ag, ack and git grep look into."""

from __future__ import annotations

import os

from dd_hooks.engine.file_filter import GIT_IGNORE, RIPGREP_IGNORES, FileFilter, without_braces
from dd_hooks.engine.file_types import type_globs
from dd_hooks.shell.line_filters import line_filters
from dd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.file_filter import PathTest
    from dd_hooks.shell.model import Word
    from dd_hooks.shell.use import Use

_SHORT_MAGIC = {"!": "exclude", "^": "exclude", "/": "top"}


def search_filters(use: Use, places: list[Word]) -> list[FileFilter]:
    here = use.scope.path(".") or ""
    if use.name.startswith("git "):
        return _git(use, places, here) if here else []
    folders = use.paths(places) if places else [here]
    program = {"rg": _ripgrep, "ag": _ag, "ack": _ack}.get(use.name, _grep)
    return [program(use, folders, here)]


def depth_in(values: list[str]) -> int | None:
    return int(values[-1]) if values and values[-1].isdecimal() and len(values[-1]) < 9 else None


def _values(use: Use, *flags: str) -> list[str]:
    return [word.value for word in use.options.values(list(flags))]


def _grep(use: Use, folders: list[str], here: str) -> FileFilter:
    """Its globs are compared with names alone, so one with a slash matches nothing."""
    file_globs = []
    for flag, word in use.options.in_order("--include", "--exclude"):
        glob = UNKNOWN if "/" in word.value else word.value
        if flag == "--include":
            file_globs.append(glob if UNKNOWN not in word.value else "*")
        else:
            file_globs += ["!" + glob] if file_globs else ["*", "!" + glob]
    skipped = [name.rstrip("/") for name in _values(use, "--exclude-dir")]
    return FileFilter(
        folders,
        here,
        [f"!{name}/" for name in skipped if "/" not in name],
        file_globs=file_globs,
        follows_links=use.options.has("-R", "--dereference-recursive"),
        shows_binary=use.options.has("-a", "--text", "-z") or "text" in _values(use, "--binary-files"),
        lines=line_filters(use),
        remedy="add --exclude='{name}' after any --include",
    )


def _ripgrep(use: Use, folders: list[str], here: str) -> FileFilter:
    options = use.options
    unrestricted = options.count("-u", "--unrestricted")
    ignore_names = RIPGREP_IGNORES
    if unrestricted or options.last("--no-ignore", "--ignore") == "--no-ignore":
        ignore_names = []
    if options.has("--no-ignore-vcs"):
        ignore_names = [name for name in ignore_names if name != GIT_IGNORE]
    if options.has("--no-ignore-dot"):
        ignore_names = [name for name in ignore_names if name == GIT_IGNORE]
    globs = without_braces(_values(use, "-g", "--glob", "--iglob"))
    shows_hidden = unrestricted > 1 or options.last("--hidden", "-.", "--no-hidden") in ("--hidden", "-.")
    return FileFilter(
        folders,
        here,
        ["*" if UNKNOWN in glob and glob[0] != "!" else glob for glob in globs],
        file_globs=_of_types(use),
        ignores_case=options.has("--iglob", "--glob-case-insensitive"),
        ignore_names=ignore_names,
        extra_ignores=use.paths(options.values(["--ignore-file"])),
        misreads_outer_ignores=any(map(_is_relative, use.script_and_files()[1])),
        skips_hidden=not shows_hidden,
        follows_links=options.has("-L", "--follow"),
        shows_binary=options.has("-a", "--text"),
        depth=depth_in(_values(use, "-d", "--max-depth", "--maxdepth")),
        lines=line_filters(use),
        remedy="add -g '!{name}' after any other -g",
    )


def _is_relative(place: Word) -> bool:
    return not os.path.isabs(place.value) and place.value.rstrip("/") != "."


def _of_types(use: Use) -> list[str]:
    globs = []
    for flag, word in use.options.in_order("-t", "--type", "-T", "--type-not"):
        if flag in ("-T", "--type-not"):
            globs += ["!" + glob for glob in type_globs(word.value)]
            continue
        added = [each for each in _values(use, "--type-add") if each.startswith(word.value + ":")]
        known = type_globs(word.value) + without_braces([each.partition(":")[2] for each in added])
        globs += known or ["[!.]*"]
    return globs


def _ag(use: Use, folders: list[str], here: str) -> FileFilter:
    ignore_names = [".ignore", ".agignore", GIT_IGNORE]
    if use.options.has("-U", "--skip-vcs-ignores"):
        ignore_names.remove(GIT_IGNORE)
    if use.options.has("-u", "--unrestricted", "-a", "--all-types", "-t", "--all-text"):
        ignore_names = []
    return FileFilter(
        folders,
        here,
        ["!" + glob for glob in _values(use, "--ignore", "--ignore-dir")],
        file_globs=_of_type_flags(use),
        ignore_names=ignore_names,
        skips_hidden=not use.options.has("--hidden", "-u", "--unrestricted"),
        follows_links=use.options.has("-f", "--follow"),
        lines=line_filters(use),
        remedy="add --ignore '{name}'",
    )


def _ack(use: Use, folders: list[str], here: str) -> FileFilter:
    """It reads no ignore file, and looks into hidden files."""
    globs = [f"!{name.removeprefix('is:')}/" for name in _values(use, "--ignore-dir", "--ignore-directory")]
    globs += ["!" + name.removeprefix("is:") for name in _values(use, "--ignore-file")]
    return FileFilter(
        folders,
        here,
        globs,
        file_globs=_of_type_flags(use) + _of_types(use),
        follows_links=use.options.has("--follow"),
        lines=line_filters(use),
        remedy="add --ignore-file='is:{name}'",
    )


def _of_type_flags(use: Use) -> list[str]:
    """Such as `--python`."""
    return [glob for flag in use.options.flags for glob in type_globs(flag.removeprefix("--"))]


def _git(use: Use, pathspecs: list[Word], here: str) -> list[FileFilter]:
    """One for each pathspec that includes files. An exclusion wins wherever it stands."""
    top = use.line.top
    included: list[tuple[list[str], str]] = []
    pruned: list[list[PathTest]] = []
    for word in pathspecs:
        magic, path = _magic(word.value)
        whole = os.path.normpath(os.path.join(top if "top" in magic else here, path))
        if "exclude" in magic:
            pruned.append([("-path", whole, False)])
        else:
            included.append((magic, whole.replace(UNKNOWN, "*")))
    return [_pathspec(use, magic, path, pruned) for magic, path in included or [([], here)]]


def _pathspec(use: Use, magic: list[str], path: str, pruned: list[list[PathTest]]) -> FileFilter:
    options = use.options
    top = use.line.top
    folder = path
    file_globs: list[str] = []
    required: list[PathTest] = []
    if "glob" in magic:
        folder = top
        file_globs = [path.removeprefix(top), path.removeprefix(top) + "/**"]
    elif "icase" in magic or not set("*?[").isdisjoint(path):
        folder = top
        required = [("-ipath" if "icase" in magic else "-path", path, False)]
    untracked = options.has("--untracked", "--recurse-submodules", "-o", "--others")
    if use.name == "git grep":  # its -o prints only the match
        untracked = options.has("--untracked", "--recurse-submodules")
        obeys_ignores = options.has("--exclude-standard") or (
            untracked and not options.has("--no-exclude-standard")
        )
    else:
        obeys_ignores = options.has("--exclude-standard") and not options.has("-i", "--ignored")
    only_tracked = not (untracked or options.has("--no-index"))
    depth = depth_in(_values(use, "--max-depth"))
    return FileFilter(
        [folder],
        top,
        [],
        file_globs=file_globs,
        ignore_names=[GIT_IGNORE] if obeys_ignores and not only_tracked else [],
        only_tracked=only_tracked,
        shows_binary=options.has("-a", "--text"),
        depth=None if depth is None or required or file_globs else depth + 1,
        required=required,
        pruned=pruned,
        typed_start=top,
        lines=line_filters(use),
        remedy="add the pathspec ':/!{path}' after --",
    )


def _magic(pathspec: str) -> tuple[list[str], str]:
    if pathspec.startswith(":("):
        names, _, path = pathspec[2:].partition(")")
        return names.split(","), path
    if not pathspec.startswith(":"):
        return [], pathspec
    path = pathspec[1:].lstrip("!^/")
    return [_SHORT_MAGIC[sign] for sign in pathspec[1 : len(pathspec) - len(path)]], path.removeprefix(":")
