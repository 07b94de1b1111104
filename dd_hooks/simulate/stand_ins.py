"""Today's files, where they stand in for those that a transcript does not show."""

import os
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from dd_hooks.checks.files.tree import WorkingTree
from dd_hooks.engine.call import Call
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.keys import is_about
from dd_hooks.engine.native import digest
from dd_hooks.shell.model import Line, Scope, Word
from dd_hooks.state.project import Project

# What was asked of a folder: the "content" of a path in it, the "kind" of thing there, or a "glob"'s names.
Question = tuple[Literal["content", "kind", "glob"], str, str]
_MOST_TEXTS = 200  # that are held at once


@dataclass(frozen=True)
class Shareable:
    """The files whose text may show in a verdict, which a model or a teammate may get to read."""

    tracked: frozenset[str] | None  # None where there is no git
    secret_checks: list[Check]  # those that protect files from reading
    roots: list[str]  # what their globs may put before a path of the project: nothing, or its way from `~/`

    def includes(self, path: str) -> bool:
        if self.tracked is not None and path not in self.tracked:
            return False
        return not any(is_about(check, root + path) for check in self.secret_checks for root in self.roots)


class TodaysFiles:
    """Each is looked at once, however many conversations ask about it."""

    def __init__(self, shareable: Shareable) -> None:
        self._shareable = shareable
        self._tree = WorkingTree()
        self.text = lru_cache(_MOST_TEXTS)(self._text)
        self.answer = cache(self._answer)

    def _text(self, root: str, path: str) -> str | None:
        if not self._shareable.includes(path):
            return None
        return self._tree.text(root, path)

    def _answer(self, question: Question) -> str:
        about, folder, path = question
        if about == "kind":
            return _kind_of(os.path.join(folder, path))
        if about == "glob":
            return digest(*Scope(folder, {}).expand(Word(path, pattern=path)))
        content = self._tree.fingerprint(folder, path)
        return content if self._shareable.includes(path) else f"withheld {content}"


class StandIns(WorkingTree):
    """It notes all that it is asked in `answers`. A verdict holds for as long as those answers do."""

    def __init__(self, today: TodaysFiles) -> None:
        self._today = today
        self.answers: dict[Question, str] = {}

    def exists(self, root: str, path: str) -> bool:
        return bool(self.ask(("kind", root, path)))

    def text(self, root: str, path: str) -> str | None:
        self.ask(("content", root, path))
        return self._today.text(root, path)

    def fingerprint(self, root: str, path: str) -> str:
        return self.ask(("content", root, path)).removeprefix("withheld ")

    def note_names(self, project: Project, cwd: str, call: Call, line: Line | None) -> None:
        """What a call means depends on which of its paths are folders, and on what its globs stand for."""
        paths = [*call.reads, *(edit.path for edit in call.edits), *(call.search or ())[1:]]
        if line:
            paths += [effect.path for effect in line.effects]
            for command in line.commands:
                paths.append(command.folder or "")
                inside = project.relative(command.folder or "", cwd)
                while inside:  # it may lie in a repository of its own
                    self.ask(("kind", project.root, f"{inside}/.git"))
                    inside = inside.rpartition("/")[0]
                for word in command.words:
                    if word.pattern and command.folder:
                        self.ask(("glob", command.folder, word.pattern))
        for path in paths:
            if project.relative(path, cwd):
                self.ask(("kind", cwd, path))

    def ask(self, question: Question) -> str:
        self.answers[question] = self._today.answer(question)
        return self.answers[question]


def _kind_of(path: str) -> str:
    """Empty if nothing is there."""
    if os.path.islink(path):
        return f"link to {os.path.realpath(path)}"
    if os.path.isdir(path):
        return "folder"
    return "file" if os.path.exists(path) else ""
