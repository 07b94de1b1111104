"""Testing a check on the commands of one line."""

from __future__ import annotations

from dd_hooks.engine.patterns import spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Check, Pattern


class Spelling:
    """Command text, and the stretches of it that will not run."""

    __slots__ = ("prose", "text")

    def __init__(self, text: str, prose: list[tuple[int, int]] | None = None) -> None:
        self.text, self.prose = text, prose or []

    def matches(self, pattern: Pattern) -> bool:
        # Overlapping, so that a match that starts in prose cannot swallow one that does not.
        return any(
            not any(low <= start < high for low, high in self.prose)
            for start, _ in spans(pattern, self.text, overlapped=True)
        )


class CommandTexts:
    """A line in each form that a check can be tested on."""

    __slots__ = ("commands", "lines")

    def __init__(self, commands: list[list[Spelling]], lines: list[Spelling]) -> None:
        self.commands = commands  # per simple command and pipeline: as typed, then its plainer spellings
        self.lines = lines  # the whole line, then each script inside it

    def all_text(self) -> str:
        return "\n".join(spelling.text for group in (*self.commands, self.lines) for spelling in group)


def offending_commands(check: Check, texts: CommandTexts) -> list[str]:
    """The commands that violate the check, as typed. A pipeline counts only if none of its parts does."""
    accuses, excuses = check["if_command"], check["unless_command"]
    if accuses is None:
        return []
    groups = [texts.lines] if check["scope"] == "line" else texts.commands
    offenders: list[str] = []
    for group in groups:
        spellings = group[:1] if check["scope"] == "typed" else group
        if not any(spelling.matches(accuses) for spelling in spellings):
            continue
        if excuses and any(spelling.matches(excuses) for spelling in spellings):
            continue
        typed = group[0].text
        if not any(known == typed or known in typed.split(" | ") for known in offenders):
            offenders.append(typed)
    return offenders
