"""The project's files that may be sent to a model."""

import os
import re
import time
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, takewhile

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import counted, one_line, printable
from dd_hooks.history.hiding import HIDDEN, Hider
from dd_hooks.history.reading import search_pattern
from dd_hooks.learn.pages import Block
from dd_hooks.learn.protected_files import ProtectedFiles
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store

_KEY_MARK = re.compile(r"-----(BEGIN|END)[ A-Z\d]{0,30}PRIVATE KEY")
# Blank, a header, or one long word of base64 with nothing but punctuation around it.
_KEY_LINE = re.compile(r"\s*|(Proc-Type|DEK-Info|Version|Comment): .*|\W*+[A-Za-z0-9+/=]{16,}+(\\[rn]|\W)*+")
_SECONDS_TO_SEARCH = 15
_MOST_IN_A_FILE, _MOST_LISTED = 8, 300


class ReadableFiles:
    """Those that git tracks, and that no memory protects from reading."""

    def __init__(self, store: Store, repository: Repository) -> None:
        self._project = store.project
        self._repository = repository
        self.protected = ProtectedFiles(store)

    @cached_property
    def tracked(self) -> set[str]:
        return set(self._repository.ask_git("ls-files", "-z") or ())

    def allows(self, path: str, among: set[str] | None = None) -> bool:
        """A link is held to it too, and so is its target."""
        known = self.tracked if among is None else among
        real = self._project.relative(path, self._project.root)
        return real in known and not self.protected.has(path, self._project.root)

    def texts(self, most: int) -> Iterator[str]:
        """Their texts, the nearest to the root first, up to about so many characters in all."""
        for path in sorted(self.tracked, key=lambda path: (path.count("/"), path)):
            if most > 0 and self.allows(path):
                text = self._repository.text(path) or ""
                most -= len(text)
                yield f"{path}\n{text}"

    def read(self, path: str) -> list[Block]:
        """A file by line, or what a folder holds."""
        name = self._project.relative(path, self._project.root)
        if name is not None and os.path.isdir(os.path.join(self._project.root, name)):
            return self._listing(f"{name}/".removeprefix("/"))
        if not self.allows(path):
            raise Invalid(
                f"path: {one_line(path, 200)} is not tracked by git, or is protected from reading. "
                'Give a folder, such as ".", to see what there is.'
            )
        text = self._repository.text(name or "")
        if text is None:
            raise Invalid(f"path: {one_line(path, 200)} is binary, too large or gone.")
        return [[f"{number} {line}"] for number, line in enumerate(shown_lines(text), 1)]

    def _listing(self, folder: str) -> list[Block]:
        inside = [path.removeprefix(folder) for path in self.tracked if path.startswith(folder)]
        if len(inside) > _MOST_LISTED:
            inside = ["".join(path.partition("/")[:2]) for path in inside]
        return [[one_line(folder + name)] for name in sorted(set(inside))] or [["Git tracks nothing there."]]

    def search(self, pattern: str) -> list[Block]:
        """In the files' names and their lines."""
        compiled, deadline = search_pattern(pattern), time.monotonic() + _SECONDS_TO_SEARCH
        blocks: list[Block] = []
        for path in sorted(self.tracked, key=lambda path: (path.count("/"), path)):
            text = self._repository.text(path) or ""
            try:
                seconds = max(deadline - time.monotonic(), 0.000_001)
                is_named = bool(compiled.search(path, timeout=seconds))
                if not ((is_named or compiled.search(text, timeout=seconds)) and self.allows(path)):
                    continue
                lines = enumerate(shown_lines(text), 1)
                found = [(number, line) for number, line in lines if compiled.search(line, timeout=seconds)]
            except TimeoutError:
                return [
                    [f"[The search ran out of time at {one_line(path)}. Use a simpler pattern.]"],
                    *blocks,
                ]
            if found or is_named:
                blocks.append(_matches_in(one_line(path), found))
        return blocks or [["No tracked file has it, in its name or in a line."]]


def _matches_in(path: str, found: list[tuple[int, str]]) -> Block:
    lines = [f"{path}:{number}: {one_line(line, 200)}" for number, line in found[:_MOST_IN_A_FILE]]
    if more := len(found[_MOST_IN_A_FILE:]):
        lines.append(f"{path}: [and {counted(more, 'more line')}; project_read has them]")
    return lines or [f"{path} (by its name)"]


def shown_lines(text: str) -> list[str]:
    """With credentials hidden, and each line at its own number."""
    hide, lines = Hider(), text.removesuffix("\n").split("\n")
    in_keys = set(_lines_of_keys(lines))
    return [
        HIDDEN if number in in_keys else printable(hide(line)).replace("\n", " ")
        for number, line in enumerate(lines)
    ]


def _lines_of_keys(lines: list[str]) -> Iterator[int]:
    """A start with no end may be a mere mention, or that of a key which is cut off."""
    marks = [(number, mark) for number, line in enumerate(lines) for mark in _KEY_MARK.findall(line)]
    for (start, mark), (end, next_mark) in pairwise([*marks, (len(lines), "")]):
        if mark == "BEGIN" and next_mark == "END":
            yield from range(start + 1, end + 1)
        elif mark == "BEGIN":
            like_a_key = takewhile(lambda number: _KEY_LINE.fullmatch(lines[number]), range(start + 1, end))
            yield from (number for number in like_a_key if lines[number].strip())
