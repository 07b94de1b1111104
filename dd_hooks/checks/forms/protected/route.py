"""Whether a search, by its own rules, gets to a file."""

from __future__ import annotations

import os

from dd_hooks.checks.forms.protected.ignores import GlobList, Ignores
from dd_hooks.engine.paths import relative_to
from dd_hooks.shell.wildcards import passes_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.engine.file_filter import FileFilter, PathTest


class SearchRoute:
    """Of one search from one place. All paths are real and absolute."""

    def __init__(self, search: FileFilter, place: str, start: str, env: Mapping[str, str]) -> None:
        self.only_tracked = search.only_tracked
        self._search = search
        self._place = place
        self._start = start
        self._globs = GlobList(search.globs, start, ignores_case=search.ignores_case)
        self._file_globs = GlobList(search.file_globs, start)
        self._ignores = Ignores(search, place, start, env)

    def reaches(self, file: str) -> bool:
        if file == self._place:  # only grep's globs and git's exclusions apply to a file that is named
            return self._passes_tests(file) and (self._search.skips_hidden or self._is_of_kind(file))
        if os.path.islink(file) and not self._search.follows_links:
            return False
        folder = os.path.dirname(file)
        while len(folder) > len(self._place):
            if not self.enters(folder):
                return False
            folder = os.path.dirname(folder)
        while len(folder) > len(self._start):  # git's exclusions overrule a folder that is named
            if self._is_pruned(folder, "d"):
                return False
            folder = os.path.dirname(folder)
        return self._is_within_depth(file, 0) and self._passes_tests(file) and self._takes(file)

    def enters(self, folder: str) -> bool:
        if not self._is_within_depth(folder, 1) or self._is_pruned(folder, "d"):
            return False
        is_included = self._globs.verdict(folder, is_folder=True)
        if is_included is None:
            is_included = self._ignores.verdict(folder, is_folder=True)
        return not self._is_hidden(folder) if is_included is None else is_included

    def _takes(self, file: str) -> bool:
        """In ripgrep's order. A hidden file is searched if any rule asks for it."""
        by_glob = self._globs.verdict(file, is_folder=False)
        if by_glob is not None or self._globs.has_inclusions:
            return bool(by_glob)
        by_ignores = self._ignores.verdict(file, is_folder=False)
        if by_ignores is False or not self._is_of_kind(file):
            return False
        return bool(by_ignores) or self._file_globs.has_inclusions or not self._is_hidden(file)

    def _is_of_kind(self, file: str) -> bool:
        is_included = self._file_globs.verdict(file, is_folder=False)
        return not self._file_globs.has_inclusions if is_included is None else is_included

    def _is_hidden(self, path: str) -> bool:
        return self._search.skips_hidden and os.path.basename(path).startswith(".")

    def _is_within_depth(self, path: str, further: int) -> bool:
        depth = self._search.depth
        return (
            depth is None or path.count(os.sep) - self._place.rstrip(os.sep).count(os.sep) + further <= depth
        )

    def _passes_tests(self, file: str) -> bool:
        kind = "l" if os.path.islink(file) else "f"
        return self._all_hold(self._search.required, file, kind) and not self._is_pruned(file, kind)

    def _is_pruned(self, path: str, kind: str) -> bool:
        return any(self._all_hold(tests, path, kind) for tests in self._search.pruned)

    def _all_hold(self, tests: list[PathTest], path: str, kind: str) -> bool:
        as_printed = f"{self._search.typed_start.removesuffix('/')}/{relative_to(self._start, path)}"
        return passes_tests(tests, as_printed.removesuffix("/"), kind)
