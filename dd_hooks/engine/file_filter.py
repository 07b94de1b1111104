"""Which files a search prints from, and which of their lines, in terms that no program or host owns."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypedDict

    Syntax = Literal["fixed", "basic", "extended", "perl"]
    # One of find's -name, -iname, -path, -ipath and -type, its value, and whether it is negated.
    PathTest = tuple[str, str, bool]

    class LineFilter(TypedDict):
        """A line passes if any pattern matches it."""

        patterns: list[str]
        pattern_files: list[str]
        syntax: Syntax
        # grep's i, v, w and x; ripgrep's S (smart case) and U (across lines)
        flags: str


GIT_IGNORE = ".gitignore"
RIPGREP_IGNORES = [".rgignore", ".ignore", GIT_IGNORE]
_MOST_GLOBS, _LONGEST = 1000, 1000


class FileFilter:
    """As it is made, it lets every line of every file in its folders through. It holds only plain data.

    Globs are ripgrep's: `!` excludes, the last to match wins, and a file must match one if any includes.
    One without a slash is a name at any depth. One with a slash starts at `start`.
    """

    __slots__ = (
        "depth",
        "extra_ignores",
        "file_globs",
        "folders",
        "follows_links",
        "globs",
        "ignore_names",
        "ignores_case",
        "lines",
        "misreads_outer_ignores",
        "only_tracked",
        "pruned",
        "remedy",
        "required",
        "shows_binary",
        "skips_hidden",
        "start",
        "typed_start",
    )

    def __init__(
        self,
        folders: list[str],
        start: str,
        globs: list[str],
        *,
        file_globs: list[str] | None = None,
        ignores_case: bool = False,
        ignore_names: list[str] | None = None,
        extra_ignores: list[str] | None = None,
        misreads_outer_ignores: bool = False,
        skips_hidden: bool = False,
        only_tracked: bool = False,
        follows_links: bool = False,
        shows_binary: bool = False,
        depth: int | None = None,
        required: list[PathTest] | None = None,
        pruned: list[list[PathTest]] | None = None,
        typed_start: str = "",
        lines: list[LineFilter] | None = None,
        remedy: str = "",
    ) -> None:
        self.folders = folders
        self.start = start
        self.globs = globs  # these overrule ignore files, and apply to folders too
        self.file_globs = file_globs or []  # these do neither
        self.ignores_case = ignores_case  # in `globs`
        self.ignore_names = ignore_names or []  # of the ignore files that it obeys, the strongest first
        self.extra_ignores = extra_ignores or []  # the paths of others, whose globs start at `start`
        # Given a relative path, ripgrep 13 misses the globs with a slash in the ignore files above it.
        self.misreads_outer_ignores = misreads_outer_ignores
        self.skips_hidden = skips_hidden
        self.only_tracked = only_tracked
        self.follows_links = follows_links
        self.shows_binary = shows_binary
        self.depth = depth  # 1 is a folder's own files
        self.required = required or []  # a file must pass all of these
        self.pruned = pruned or []  # a file or folder that passes all of one list is left out
        self.typed_start = typed_start  # how those tests spell `start`
        self.lines = lines or []  # each must let some line of a file through
        self.remedy = remedy  # how to leave a file out. It may have the fields `name` and `path`


def line_filter(
    patterns: list[str], syntax: Syntax, flags: str, files: list[str] | None = None
) -> LineFilter:
    return {"patterns": patterns, "pattern_files": files or [], "syntax": syntax, "flags": flags}


def without_braces(globs: list[str]) -> list[str]:
    """As `bracex` would expand them, which imports `re`. Too many are taken for every file."""
    done: list[str] = []
    pending = globs[::-1]
    while pending:
        glob = pending.pop()
        if len(done) > _MOST_GLOBS or len(glob) > _LONGEST:
            return ["*"]
        opening, closed, tail = glob.partition("}")
        head, opened, inside = opening.rpartition("{")
        if opened and closed:
            pending += [head + each + tail for each in reversed(inside.split(","))]
        else:
            done.append(glob)
    return done
