"""The store is committed, and history is private: what may not pass from one to the other."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from dd_hooks.engine.credentials import PRAGMA, refuse_credentials
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.words import split_words
from dd_hooks.history.reading import History
from dd_hooks.learn.notes import Note

_WORDS_IN_A_ROW = 12
_HOME_PATH = re.compile(r"(?<![\w*.~)\]}-])((/home/|/Users/|[A-Za-z]:[\\/]+Users[\\/]+)\w|/root/)")


class PrivacyGuard:
    def __init__(self, history: History, notes: list[Note], published: Iterable[str], home: str) -> None:
        """What the team has `published` in its files stays public when somebody pastes it into a prompt."""
        self._history = history
        self._notes = notes
        self._published = list(published)
        self._home = home.rstrip("/")

    def refuse_leaks(self, texts: Iterable[tuple[str, str]]) -> None:
        """Each text comes with its field."""
        for field, text in texts:
            refuse_credentials(field, text.replace(PRAGMA, ""))
            if _HOME_PATH.search(text) or (self._home and f"{self._home}/" in text):
                remedy = "name the path from the project's root, or from ~/"
                raise Invalid(Problem("has a path in somebody's home folder", remedy, field))
            for run in _runs(text):
                source = self._private_runs.get(hash(run))
                if source:
                    cause = f'has {_WORDS_IN_A_ROW} words in a row from {source} ("{" ".join(run[:5])} …")'
                    raise Invalid(Problem(cause, "say it in your own words", field))

    @cached_property
    def _private_runs(self) -> dict[int, str]:
        """Each comes with where it is from."""
        sources = {}
        for note in self._notes:
            sources.update({hash(run): "a note" for run in _runs(note.text)})
        for said in self._history.prompts():
            sources.update({hash(run): "a prompt" for run in _runs(said.record.text)})
        for text in self._published:
            for run in _runs(text):
                sources.pop(hash(run), None)
        return sources


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = split_words(text)
    return (tuple(words[at : at + _WORDS_IN_A_ROW]) for at in range(len(words) - _WORDS_IN_A_ROW + 1))
