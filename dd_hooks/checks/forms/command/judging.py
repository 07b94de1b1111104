from __future__ import annotations

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form
from dd_hooks.checks.scope.places import is_in_package
from dd_hooks.checks.searching.patterns import spans
from dd_hooks.engine.levels import STRICT
from dd_hooks.shell.reading import understand
from dd_hooks.shell.texts import command_texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Pattern
    from dd_hooks.shell.spellings import CommandTexts, Spelling

    class CommandKeys(TypedDict):
        if_command: Pattern
        unless_command: Pattern | None
        scope: str


# unwrapped: each command and pipeline, also without its wrappers and quotes. reordered: also with its options
# last. typed: only as it was typed.
SCOPES = ("reordered", "unwrapped", "typed", "line")


class CommandForm(Form):
    keys: CommandKeys

    def in_call(self, planned: PlannedCall) -> list[Finding]:
        if not is_in_package(self.check["package"], planned):
            return []
        return self._findings(self._texts(planned))

    def in_sample(self, sample: str) -> list[Finding]:
        return self._findings(command_texts(understand(sample, None, "")))

    def remedy_for_example(self, sample: str) -> str:
        """What matches only in prose, such as a commit's message, does not count."""
        has_message = any(each.prose for each in command_texts(understand(sample, None, "")).lines)
        if has_message and not {"commit", "pr"}.isdisjoint(sample.split()):
            return (
                'a command\'s pattern cannot see a message; for that, use on = ["commit"] or ["pull_request"]'
            )
        return super().remedy_for_example(sample)

    def why_silent(self, planned: PlannedCall) -> Silence:
        if planned.line is None:
            return "on", "no command is run"
        if not is_in_package(self.check["package"], planned):
            return "package", "neither the folder nor a path named is in its package"
        if self._accused(self._texts(planned)):
            return "unless_command", "it matches the command"
        if self._accused(planned.command_texts()):
            return (
                "enforce",
                "the command is aimed at another repository, which only `ask` or `deny` would stop",
            )
        return "if_command", "no command matches"

    def _texts(self, planned: PlannedCall) -> CommandTexts:
        """What a project says of `git` and `gh` is about its own repository."""
        line, check = planned.line, self.check
        holds_anywhere = check["is_for_all_projects"] or check["enforce"] in STRICT
        if line is None or holds_anywhere or not any(command.is_elsewhere for command in line.commands):
            return planned.command_texts()
        from dd_hooks.shell.git_calls import GitCall

        calls = [command for command in line.commands if GitCall.of(command)]
        own = line.only([each for each in line.commands if not (each.is_elsewhere and each in calls)])
        if calls and all(command.is_elsewhere for command in calls):
            own.scripts = []
        return command_texts(own)

    def _findings(self, texts: CommandTexts) -> list[Finding]:
        """A pipeline counts only if none of its parts does."""
        excuses, offenders = self.keys["unless_command"], list[str]()
        for spellings in self._accused(texts):
            if excuses and _matches(excuses, spellings):
                continue
            typed = spellings[0].text
            if not any(known == typed or known in typed.split(" | ") for known in offenders):
                offenders.append(typed)
        return [Finding(self.check, typed) for typed in offenders]

    def _accused(self, texts: CommandTexts) -> list[list[Spelling]]:
        """The spellings of each command that `if_command` matches; the first is as it was typed."""
        match self.keys["scope"]:
            case "line":
                groups = [texts.lines]
            case "typed":
                groups = [group[:1] for group in texts.commands]
            case "unwrapped":
                groups = [[each for each in group if not each.is_reordered] for group in texts.commands]
            case _:
                groups = texts.commands
        return [group for group in groups if _matches(self.keys["if_command"], group)]


def _matches(pattern: Pattern, spellings: list[Spelling]) -> bool:
    # Overlapping, so that a match that starts in prose cannot swallow one that does not.
    return any(
        each.runs_at(start) for each in spellings for start, _ in spans(pattern, each.text, overlapped=True)
    )


FORM = CommandForm
