"""The file filters of hosts' search tools."""

from __future__ import annotations

from dd_hooks.engine.file_filter import FileFilter, without_braces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hosts.payload import Fields


def tool_filters(folders: list[str], included: object, excluded: object = None) -> list[FileFilter]:
    """Tools differ on whether a glob with a slash starts at the searched folder, so either counts."""
    globs = _globs(included)
    if not globs:
        return []
    globs += ["!" + glob for glob in _globs(excluded)]
    places = [folder or "." for folder in folders or [""]]
    return [FileFilter([place], start, globs) for place in places for start in dict.fromkeys([".", place])]


def grep_filters(folders: list[str], arguments: Fields) -> list[FileFilter]:
    """Of the Grep of Claude Code and of Copilot CLI, which by default shows only names."""
    return tool_filters(folders, arguments.get("glob")) if arguments.get("output_mode") == "content" else []


def _globs(given: object) -> list[str]:
    """From a list, or a text in which blanks, commas, bars or semicolons part them."""
    texts = [each for each in (given if isinstance(given, list) else [given]) if isinstance(each, str)]
    words = [word for text in texts for word in text.replace("|", " ").replace(";", " ").split()]
    return [glob for each in without_braces(words) for glob in each.split(",") if glob]
