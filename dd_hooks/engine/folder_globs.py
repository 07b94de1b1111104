"""The globs of the config's `packages`, which name folders."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


_NEVER_PACKAGES = ("node_modules", "__pycache__", "venv", "target", "dist", "build")


def is_listed(folder: str, globs: list[str]) -> bool:
    def towards_it(at: str) -> list[str]:
        return [folder[len(at) :].partition("/")[0]] if folder.startswith(at) else []

    return any(folder in expanded(glob, towards_it) for glob in globs)


def expanded(glob: str, subfolders: Callable[[str], list[str]]) -> Iterator[str]:
    alternatives = [glob.strip().replace("\\", "/")]
    if "{" in glob:
        import bracex

        try:
            alternatives = bracex.expand(alternatives[0])
        except bracex.ExpansionLimitException:  # the config's reader says so
            return
    for each in alternatives:
        yield from _walk("", [part for part in each.split("/") if part not in ("", ".")], subfolders)


def _walk(at: str, parts: list[str], subfolders: Callable[[str], list[str]]) -> Iterator[str]:
    """A wildcard follows no link, and enters no hidden or generated folder."""
    if not parts:
        yield at.removesuffix("/")
        return
    part, *rest = parts
    if "*" not in part and "?" not in part:
        yield from _walk(f"{at}{part}/", rest, subfolders)
        return
    if part == "**":
        yield from _walk(at, rest, subfolders)
    for name in subfolders(at):
        is_skipped = name.startswith(".") or (part == "**" and name in _NEVER_PACKAGES)
        if not is_skipped and _has_name(part, name):
            yield from _walk(f"{at}{name}/", parts if part == "**" else rest, subfolders)


def _has_name(part: str, name: str) -> bool:
    head, star, tail = part.replace("**", "*").partition("*")
    if star and "*" not in tail and "?" not in part:  # the usual case needs no regular expression
        return name.startswith(head) and name[len(head) :].endswith(tail)
    from fnmatch import fnmatchcase

    return fnmatchcase(name, part)
