"""The globs that limit which files a search shows, in terms that no program or host owns."""

from __future__ import annotations

_MOST_GLOBS, _LONGEST = 100, 1000


class FileFilter:
    """Globs are ripgrep's: `!` excludes, and the last to match wins.

    One without a slash is a name at any depth. One with a slash starts at `start`.
    """

    __slots__ = ("depth", "folders", "globs", "ignores_case", "required", "start")

    def __init__(self, folders: list[str], start: str, globs: list[str]) -> None:
        self.folders, self.start = folders, start
        self.globs = (
            globs if len(globs) <= _MOST_GLOBS and max(map(len, globs), default=0) <= _LONGEST else []
        )
        self.required: list[str] = []  # a file must match all of these too
        self.ignores_case = False
        self.depth: int | None = None  # 1 is a folder's own files


def without_braces(globs: list[str]) -> list[str]:
    """As `bracex` would expand them, which imports `re`."""
    done: list[str] = []
    pending = globs[::-1]
    while pending and len(done) <= _MOST_GLOBS:
        glob = pending.pop()
        opening, closed, tail = glob.partition("}")
        head, opened, inside = opening.rpartition("{")
        if opened and closed and len(glob) <= _LONGEST:
            pending += [head + each + tail for each in reversed(inside.split(","))]
        else:
            done.append(glob)
    return done
