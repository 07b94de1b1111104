"""What the search tools of hosts and MCP servers print."""

from __future__ import annotations

from dd_hooks.engine.file_filter import GIT_IGNORE, RIPGREP_IGNORES, FileFilter, line_filter, without_braces
from dd_hooks.engine.file_types import type_globs
from dd_hooks.hosts.payload import part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.file_filter import LineFilter
    from dd_hooks.hosts.payload import Fields

_NARROW = "search a narrower folder, or only the kinds of file that you need"


def grep_filters(folders: list[str], arguments: Fields, key: str = "glob") -> list[FileFilter]:
    """Claude Code, Copilot CLI and OpenCode run ripgrep with `--hidden`. `key` holds the globs."""
    flags = "i" if _is_on(arguments, "-i") else ""
    if _is_on(arguments, "multiline"):
        flags += "U"
    kind = arguments.get("type")
    return [
        FileFilter(
            [place],
            start,
            _globs(arguments.get(key)),
            file_globs=type_globs(kind) if isinstance(kind, str) else [],
            ignore_names=RIPGREP_IGNORES,
            lines=_lines(arguments.get("pattern"), flags),
            remedy=f'set `{key}` to "!{{name}}", or to the kinds of file that you need',
        )
        for place, start in _places(folders, arguments.get(key))
    ]


def gemini_grep_filters(folder: str, arguments: Fields) -> list[FileFilter]:
    """It runs ripgrep if it has one, and otherwise `git grep --untracked`, which sees hidden files."""
    globs = _globs(arguments.get("include_pattern") or arguments.get("include"))
    flags = "" if _is_on(arguments, "case_sensitive") else "i"
    lines = _lines(arguments.get("pattern"), flags, is_fixed=_is_on(arguments, "fixed_strings"))
    obeys = not _is_on(arguments, "no_ignore")
    filters = []
    for place, start in _places([folder], globs):
        by_git = [GIT_IGNORE] if obeys else []
        by_ripgrep = RIPGREP_IGNORES if obeys else []
        filters += [
            FileFilter(
                [place], start, [], file_globs=globs, ignore_names=by_git, lines=lines, remedy=_NARROW
            ),
            FileFilter(
                [place], start, globs, ignore_names=by_ripgrep, skips_hidden=True, lines=lines, remedy=_NARROW
            ),
        ]
    return filters


def gemini_read_filters(names: list[str], arguments: Fields) -> list[FileFilter]:
    """Its globs are paths from the top, and may name folders."""
    globs = [
        f"/{name.removeprefix('./').rstrip('/')}{end}"
        for name in without_braces(names)
        for end in ("", "/**")
    ]
    obeys = part(arguments, "file_filtering_options").get("respect_git_ignore") is not False
    found = FileFilter(
        ["."],
        ".",
        ["!" + glob for glob in _globs(arguments.get("exclude"))],
        file_globs=[glob.removeprefix("/.") if glob == "/./**" else glob for glob in globs],
        ignore_names=[".geminiignore", GIT_IGNORE] if obeys else [".geminiignore"],
        remedy='add "**/{name}" to `exclude`',
    )
    return [found] if globs else []


def server_filters(
    tool: str, folder: str, pattern: str, included: str, arguments: Fields
) -> list[FileFilter]:
    """Desktop Commander runs ripgrep, and Serena obeys `.gitignore`. JetBrains may search anything."""
    is_ripgrep = tool in ("search_code", "start_search")
    is_serena = tool == "search_for_pattern"
    if is_serena:
        flags = "U"
    elif is_ripgrep:
        flags = "" if arguments.get("ignoreCase") is False else "i"
    else:
        flags = "" if _is_on(arguments, "caseSensitive") else "i"
    is_fixed = tool == "search_in_files_by_text" or _is_on(arguments, "literalSearch")
    globs = _globs(included)
    excluded = ["!" + glob for glob in _globs(arguments.get("paths_exclude_glob"))]
    ignore_names = [GIT_IGNORE] if is_serena else []
    return [
        FileFilter(
            [place],
            start,
            globs if is_ripgrep else excluded,
            file_globs=[] if is_ripgrep else globs,
            ignore_names=RIPGREP_IGNORES if is_ripgrep else ignore_names,
            skips_hidden=is_ripgrep and not _is_on(arguments, "includeHidden"),
            lines=_lines(pattern, flags, is_fixed=is_fixed),
            remedy='set `paths_exclude_glob` to "**/{name}"' if is_serena else _NARROW,
        )
        for place, start in _places([folder], globs)
    ]


def _is_on(arguments: Fields, key: str) -> bool:
    return arguments.get(key) in (True, "true")


def _lines(pattern: object, flags: str, *, is_fixed: bool = False) -> list[LineFilter]:
    return (
        [line_filter([pattern], "fixed" if is_fixed else "perl", flags)] if isinstance(pattern, str) else []
    )


def _places(folders: list[str], globs: object) -> list[tuple[str, str]]:
    """Tools differ on whether a glob with a slash starts at the searched folder, so either counts."""
    places = [folder or "." for folder in folders or [""]]
    if not any("/" in glob.removeprefix("**/") and glob[0] != "!" for glob in _globs(globs)):
        return [(place, ".") for place in places]
    return [(place, start) for place in places for start in dict.fromkeys([".", place])]


def _globs(given: object) -> list[str]:
    """From a list, or a text in which blanks, commas, bars or semicolons part them."""
    texts = [each for each in (given if isinstance(given, list) else [given]) if isinstance(each, str)]
    words = [word for text in texts for word in text.replace("|", " ").replace(";", " ").split()]
    return [glob for each in without_braces(words) for glob in each.split(",") if glob]
