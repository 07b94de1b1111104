"""`if_command`: a pattern that no command may match."""

from __future__ import annotations

from dd_hooks.checks.form import Finding, Form
from dd_hooks.checks.patterns import spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check, Pattern
    from dd_hooks.shell.spellings import CommandTexts, Spelling


class Command(Form):
    def prepare(self, check: Check) -> None:
        if check["if_command"]:
            check["required_literals"] = check["if_command"]["required_literals"] or [""]

    def in_call(self, check: Check, planned: PlannedCall) -> list[Finding]:
        return [Finding(check, command) for command in _offending_commands(check, planned.command_texts())]

    def in_sample(self, check: Check, sample: str) -> list[Finding]:
        from dd_hooks.shell.reading import understand
        from dd_hooks.shell.texts import command_texts

        texts = command_texts(understand(sample, None, ""))
        return [Finding(check, command) for command in _offending_commands(check, texts)]


def _matches(pattern: Pattern, spelling: Spelling) -> bool:
    # Overlapping, so that a match that starts in prose cannot swallow one that does not.
    return any(spelling.runs_at(start) for start, _ in spans(pattern, spelling.text, overlapped=True))


def _offending_commands(check: Check, texts: CommandTexts) -> list[str]:
    """The commands that violate the check, as typed. A pipeline counts only if none of its parts does."""
    accuses, excuses = check["if_command"], check["unless_command"]
    if accuses is None:
        return []
    groups = [texts.lines] if check["scope"] == "line" else texts.commands
    offenders: list[str] = []
    for group in groups:
        spellings = group[:1] if check["scope"] == "typed" else group
        spellings = [each for each in spellings if check["scope"] == "reordered" or not each.is_reordered]
        if not any(_matches(accuses, spelling) for spelling in spellings):
            continue
        if excuses and any(_matches(excuses, spelling) for spelling in spellings):
            continue
        typed = group[0].text
        if not any(known == typed or known in typed.split(" | ") for known in offenders):
            offenders.append(typed)
    return offenders


FORM = Command()
