"""Other tools' globs, as ours."""

import re
from fnmatch import fnmatchcase

from dd_hooks.engine.errors import Invalid, Problem

_CLASS_OR_ESCAPE = re.compile(r"\\([\[\]()!#+@ ])|\[([^\]/]+)\]")


def without_classes(glob: str) -> str:
    """Our brackets are literal, so `[jt]` becomes `{j,t}`."""

    def replacement(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        members = [char for char in map(chr, range(33, 127)) if fnmatchcase(char, match[0])]
        if match[2][0] in "!^" or not members or set(members) & set("{},*?/\\"):
            raise Invalid(
                Problem(f"its glob {glob} has a class that braces cannot spell", "list the names instead")
            )
        return "{" + ",".join(members) + "}" if len(members) > 1 else members[0]

    return _CLASS_OR_ESCAPE.sub(replacement, glob)


def as_written(glob: str) -> list[str]:
    return [without_classes(glob)]


def at_any_depth_without_a_slash(glob: str) -> list[str]:
    return [without_classes(glob if "/" in glob else f"**/{glob}")]


def as_gitignore_reads(glob: str) -> list[str]:
    """Claude Code drops a closing `/**` first. What names a folder means all that is in it."""
    is_folder = glob.endswith(("/**", "/"))
    name = glob.removesuffix("/**").rstrip("/") or "**"
    (name,) = at_any_depth_without_a_slash(name)
    name = name.removeprefix("./").lstrip("/")
    if is_folder:
        return [f"{name}/**"]
    has_extension = re.search(r"[^/]\.[\w{},]+$", name)
    return [name] if has_extension or name.endswith("**/*") else [name, f"{name}/**"]


def inside(folder: str, glob: str) -> list[str]:
    """A nested rule's glob, from the root. It may have been written from there, or from the rule's folder."""
    rests = [glob.split("/")]
    for name in folder.split("/")[:-1]:
        rests = [after for rest in rests for after in _past(rest, name)]
    deep = [rest for rest in rests if rest[:1] == ["**"]]
    # `**/x` takes in `**/a/**/x`.
    needed = [
        rest
        for rest in rests
        if rest and not any(other != rest == rest[: -len(other)] + other for other in deep)
    ]
    return list(dict.fromkeys(folder + "/".join(rest) for rest in needed)) or [folder + glob]


def _past(segments: list[str], name: str) -> list[list[str]]:
    """What can be left of a glob once a folder of this name is matched."""
    if segments[:1] == ["**"]:
        return [segments, *_past(segments[1:], name)]
    return [segments[1:]] if len(segments) > 1 and fnmatchcase(name, segments[0]) else []
