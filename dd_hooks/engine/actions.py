"""What an agent is doing, in the terms that triggers are written in."""

from __future__ import annotations

KINDS = ("prompt", "read", "edit", "write", "search", "run", "output")


class Invocation:
    """The words of something that runs, prose left out."""

    __slots__ = ("programs", "words")

    def __init__(self, words: list[str], programs: tuple[int, ...] = (0,)) -> None:
        self.words = words
        self.programs = programs  # positions of the words that name a program: several, behind wrappers


class Action:
    """One thing done. Paths are relative to the project, and a folder's ends in a slash."""

    __slots__ = ("_words", "invocations", "is_early", "kind", "needs_naming", "paths", "places", "text")

    def __init__(
        self,
        kind: str,
        paths: list[str] | None = None,
        text: str = "",
        invocations: list[Invocation] | None = None,
    ) -> None:
        self.kind = kind
        self.paths = paths or []
        self.text = text
        self.invocations = invocations or []
        self.places: list[str] = []  # where the whole call or prompt is at work, if there are packages
        self.is_early = False  # an edit or a write that a read makes likely
        self.needs_naming = False  # only a clause with `commands` can fire on it
        self._words: list[str] | None = None

    @property
    def words(self) -> list[str]:
        if self._words is None:
            from dd_hooks.engine.words import split_words

            self._words = split_words(self.text)
        return self._words

    def as_early(self, kind: str) -> Action:
        action = Action(kind, self.paths)
        action.is_early = True
        return action

    def __repr__(self) -> str:
        return f"Action({self.kind!r}, {self.paths!r}, {self.text!r})"
