"""The ways in which the commands of a line can be spelled, for command checks."""

from __future__ import annotations


class Spelling:
    """Command text, and the stretches of it that will not run."""

    __slots__ = ("is_reordered", "prose", "text")

    def __init__(self, text: str, prose: list[tuple[int, int]] | None = None) -> None:
        self.text, self.prose = text, prose or []
        self.is_reordered = False  # its options have been moved behind its subcommands

    def runs_at(self, position: int) -> bool:
        return not any(low <= position < high for low, high in self.prose)


class CommandTexts:
    """A line in each form that a check can be tested on."""

    __slots__ = ("commands", "lines")

    def __init__(self, commands: list[list[Spelling]], lines: list[Spelling]) -> None:
        self.commands = commands  # per simple command and pipeline: as typed, then its plainer spellings
        self.lines = lines  # the whole line, then each script inside it

    def all_text(self) -> str:
        return "\n".join(spelling.text for group in (*self.commands, self.lines) for spelling in group)
