"""The protected files that a search's filter names in particular, as `.env*` does and `*.js` does not."""

from __future__ import annotations

import os

from dd_hooks.checks.forms.protected.folders import MOST_ENTRIES, may_hold
from dd_hooks.checks.patterns import Undecided
from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.keys import is_about
from dd_hooks.shell.wildcards import name_fits
from dd_hooks.state.files import GENERATED_FOLDERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check
    from dd_hooks.engine.file_filter import FileFilter

_ANY = "\1"  # stands for a name that no glob spells out
# To search all the files of such a kind is to search secrets, whatever they are called.
_SECRET_KINDS = "env pem key p12 pfx jks keystore tfvars tfstate secret secrets".split()


def named_by(search: FileFilter, check: Check, planned: PlannedCall) -> list[str]:
    """The first such file in each folder that is searched."""
    start = _folder(planned.relative(search.start))
    if start is None:  # a glob with a slash cannot be placed
        start = _ANY
    found = []
    for folder in (_folder(planned.relative(each)) for each in search.folders):
        if folder is not None:
            found += _Search(search, check, start, folder).first_named(planned.project.root)
    return found


class _Search:
    def __init__(self, search: FileFilter, check: Check, start: str, folder: str) -> None:
        self._search, self._check, self._start, self._folder = search, check, start, folder

    def first_named(self, root: str) -> list[str]:
        globs = [glob for glob in self._search.globs if not glob.startswith("!")]
        aimed = [glob for glob in globs if self._aims_at_protected(glob)]
        spelling = [glob for glob in globs if self._may_spell_a_name(glob)]
        if not (aimed or spelling):  # most filters, which so cost no walk
            return []
        for path in self._files(root):
            if is_about(self._check, path) and self._shows(path):
                naming = aimed + [glob for glob in spelling if _spells_name(glob, path)]
                if any(self._matches(glob, path) for glob in naming):
                    return [path]
        return []

    def _aims_at_protected(self, glob: str) -> bool:
        """Whether what the glob spells out is what makes a file protected."""
        if glob.rpartition(".")[2].lower() in _SECRET_KINDS:
            return True
        sample = glob.removeprefix("./").lstrip("/").replace("**/", "").replace("*", _ANY)
        sample = (self._start if "/" in glob.removeprefix("**/") else self._folder) + sample
        protected = self._check["touched"]
        return matches_any(protected, sample) and not matches_any(protected, self._folder + _ANY)

    def _may_spell_a_name(self, glob: str) -> bool:
        name = glob.rpartition("/")[2]
        if not name.startswith("*."):
            return any(map(str.isalnum, name))
        # `*.npmrc` spells `.npmrc`.
        names = (each["text"].rpartition("/")[2] for each in self._check["touched"])
        return any(each.startswith(".") and _spells_name(glob, each.replace("*", "")) for each in names)

    def _files(self, root: str) -> Iterator[str]:
        """Those in the folders that the search enters, and in which some could be protected."""
        seen, depth = 0, self._search.depth
        for parent, folders, files in os.walk(os.path.join(root, self._folder)):
            prefix = os.path.join(parent, "")[len(root) + 1 :].replace(os.sep, "/")
            if depth is not None and prefix.count("/") - self._folder.count("/") >= depth:
                folders.clear()
                continue
            if (seen := seen + len(files) + 1) > MOST_ENTRIES:
                raise Undecided(f"{self._folder or 'the project'} has more than {MOST_ENTRIES:,} files")
            folders[:] = sorted(
                name for name in folders if name not in GENERATED_FOLDERS and self._enters(f"{prefix}{name}/")
            )
            yield from (prefix + name for name in sorted(files))

    def _enters(self, folder: str) -> bool:
        return may_hold(self._check, folder) and not self._last_match(folder).startswith("!")

    def _shows(self, path: str) -> bool:
        is_excluded = self._last_match(path).startswith("!")
        return not is_excluded and all(self._matches(glob, path) for glob in self._search.required)

    def _last_match(self, path: str) -> str:
        globs = reversed(self._search.globs)
        return next((glob for glob in globs if self._matches(glob.removeprefix("!"), path)), "")

    def _matches(self, glob: str, path: str) -> bool:
        if glob.endswith("/") and not path.endswith("/"):
            return False
        glob, path = glob.removesuffix("/"), path.removesuffix("/")
        if "/" not in glob or glob.startswith("**/"):
            glob = "**/" + glob
        elif path.startswith(self._start):
            path = path[len(self._start) :]
        else:
            return False
        if self._search.ignores_case:
            glob, path = glob.lower(), path.lower()
        return _fits([part for part in glob.split("/") if part not in ("", ".")], path.split("/"))


def _folder(relative: str | None) -> str | None:
    return relative + "/" if relative else relative


def _fits(parts: list[str], names: list[str]) -> bool:
    reached = {0}  # how many of the names the parts so far can stand for
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and name_fits(names[at], part)}
        if not reached:
            return False
    return len(names) in reached


def _spells_name(glob: str, path: str) -> bool:
    """Whether it has at least half of the name's first word. An extension is not enough."""
    pattern, name = glob.rpartition("/")[2].lower(), path.rpartition("/")[2].lower()
    word = name.lstrip(".").partition(".")[0]
    stem = pattern.removesuffix(os.path.splitext(name)[1])
    pieces = stem.translate(dict.fromkeys(map(ord, "*?[]."), " ")).split()
    return 2 * sum(len(piece) for piece in pieces if piece in word) >= len(word) > 0
