"""The ways in which the commands of a line can be spelled, for command checks."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Stretch = tuple[int, int, bool]  # its start and end, and whether it is a message


class Spelling:
    """Command text, and the stretches of it that will not run."""

    __slots__ = ("is_reordered", "prose", "text")

    def __init__(self, text: str, prose: list[Stretch] | None = None) -> None:
        self.text, self.prose = text, prose or []
        self.is_reordered = False  # its options have been moved behind its subcommands

    def runs_at(self, position: int) -> bool:
        return not any(low <= position < high for low, high, _ in self.prose)

    def with_messages_hidden(self) -> Spelling:
        return self._with_messages(lambda message: "…" * len(message))

    def with_messages_on_one_line(self) -> Spelling:
        return self._with_messages(lambda message: message.replace("\n", " ").replace("\r", " "))

    def _with_messages(self, rewrite: Callable[[str], str]) -> Spelling:
        """A message keeps its length, so that the stretches hold."""
        text = self.text
        for low, high, is_message in self.prose:
            if is_message:
                text = text[:low] + rewrite(text[low:high]) + text[high:]
        return Spelling(text, self.prose)


class CommandTexts:
    """A line in each form that a check can be tested on."""

    __slots__ = ("commands", "lines")

    def __init__(self, commands: list[list[Spelling]], lines: list[Spelling]) -> None:
        self.commands = commands  # per simple command and pipeline: as typed, then its plainer spellings
        self.lines = lines  # the whole line, then each script inside it

    def all_text(self) -> str:
        return "\n".join(spelling.text for group in (*self.commands, self.lines) for spelling in group)
