from __future__ import annotations

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form
from dd_hooks.checks.scope.places import is_in_package
from dd_hooks.checks.searching.patterns import spans
from dd_hooks.engine.levels import STRICT
from dd_hooks.engine.phrases import base_name, has_phrase
from dd_hooks.shell.reading import understand
from dd_hooks.shell.spellings import Spelling
from dd_hooks.shell.texts import command_texts
from dd_hooks.shell.texts import spellings as spellings_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check, Pattern, Phrase
    from dd_hooks.shell.model import Command, Line
    from dd_hooks.shell.spellings import CommandTexts

    class CommandKeys(TypedDict):
        if_command: Pattern
        unless_command: Pattern | None
        # The examples settle the rest.
        scope: str
        sees_messages: bool
        is_literal: bool  # dry runs, git's look-alike verbs and a pipeline's filters count too
        occasions: list[Phrase]  # the commands that it is about, if it allows some uses of them


# unwrapped: each command and pipeline, also without its wrappers and quotes. reordered: also with its options
# last. typed: only as it was typed.
SCOPES = ("reordered", "unwrapped", "typed", "line")
# Each is a command of its own, though a pattern for its first word would match it.
_LOOK_ALIKES = """commit-graph commit-tree merge-base merge-tree merge-file diff-tree diff-index diff-files
    show-ref show-branch checkout-index fetch-pack""".split()
_FILTERS = ("view", "cat", "measure", "filter", "script", "grep", "ripgrep", "tee")


class CommandForm(Form):
    keys: CommandKeys

    def __init__(self, check: Check, keys: CommandKeys) -> None:
        super().__init__(check, keys)
        self.has_occasions = bool(keys["occasions"])

    def in_call(self, planned: PlannedCall) -> list[Finding]:
        if planned.line is None or not is_in_package(self.check["package"], planned):
            return []
        if not self._accused(planned.command_texts()):
            return []
        return self._in_line(self._in_own_repository(planned.line))

    def in_sample(self, sample: str) -> list[Finding]:
        return self._in_line(understand(sample, None, ""))

    def is_occasion(self, planned: PlannedCall) -> bool:
        if (
            planned.line is None
            or not self.has_occasions
            or not is_in_package(self.check["package"], planned)
        ):
            return False
        for command in self._acting(self._in_own_repository(planned.line)).commands:
            if any(_runs(command, phrase) for phrase in self.keys["occasions"]):
                return True
        return False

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
        if self._accused(command_texts(self._acting(self._in_own_repository(planned.line)))):
            return "unless_command", "it matches the command"
        if self._accused(command_texts(self._acting(planned.line))):
            return (
                "enforce",
                "the command is aimed at another repository, which only `ask` or `deny` would stop",
            )
        if self._accused(planned.command_texts()):
            return "if_command", "it matches only a dry run, a call for help or a filter of the output"
        if any(_matches(self.keys["if_command"], group) for group in self._groups(planned.command_texts())):
            return "if_command", "it matches only in a message, or a part of the name of another git command"
        return "if_command", "no command matches"

    def _in_own_repository(self, line: Line) -> Line:
        """What a project says of `git` and `gh` is about its own repository."""
        holds_anywhere = self.check["is_for_all_projects"] or self.check["enforce"] in STRICT
        if holds_anywhere or not any(command.is_elsewhere for command in line.commands):
            return line
        from dd_hooks.shell.git_calls import GitCall

        calls = [command for command in line.commands if GitCall.of(command)]
        own = line.only([each for each in line.commands if not (each.is_elsewhere and each in calls)])
        if calls and all(command.is_elsewhere for command in calls):
            own.scripts = []
        return own

    def _acting(self, line: Line) -> Line:
        """Return the line without its dry runs, and without the pipelines that only filter some output."""
        if self.keys["is_literal"]:
            return line
        from dd_hooks.shell.runs import changes_nothing

        idle = [command for command in line.commands if changes_nothing(command)]
        acting = line.only([command for command in line.commands if command not in idle])
        acting.pipelines = [stages for stages in acting.pipelines if self._acts_as_whole(stages, idle)]
        if not acting.commands:
            acting.scripts = []
        return acting

    def _acts_as_whole(self, stages: list[Command], idle: list[Command]) -> bool:
        if any(stage in idle for stage in stages):
            return False
        if "\\|" in self.keys["if_command"]["source"] or "[|]" in self.keys["if_command"]["source"]:
            return True
        return any(stage.role not in _FILTERS for stage in stages[1:])

    def _in_line(self, line: Line) -> list[Finding]:
        """A pipeline counts only if none of its parts does."""
        excuses = self.keys["unless_command"]
        offenders: list[str] = []
        for spellings in self._accused(command_texts(self._acting(line))):
            if excuses and _matches(excuses, spellings + [each.with_messages_hidden() for each in spellings]):
                continue
            typed = spellings[0].text
            if not any(known == typed or known in typed.split(" | ") for known in offenders):
                offenders.append(typed)
        return [Finding(self.check, typed) for typed in offenders]

    def _groups(self, texts: CommandTexts) -> list[list[Spelling]]:
        """Return the spellings in which each command is tested. The first is as it was typed."""
        match self.keys["scope"]:
            case "line":
                return [texts.lines]
            case "typed":
                return [group[:1] for group in texts.commands]
            case "unwrapped":
                return [[each for each in group if not each.is_reordered] for group in texts.commands]
            case _:
                return texts.commands

    def _accused(self, texts: CommandTexts) -> list[list[Spelling]]:
        return [group for group in self._groups(texts) if self._accuses(group)]

    def _accuses(self, spellings: list[Spelling]) -> bool:
        pattern = self.keys["if_command"]
        if not self.keys["is_literal"]:
            spellings = [_without_look_alikes(each, pattern["source"]) for each in spellings]
        if self.keys["sees_messages"]:
            return _matches(pattern, spellings)
        if not _matches(pattern, [each.with_messages_hidden() for each in spellings]):
            return False
        # A message may still excuse its command, as `(?!.*SHOP-12)` lets it.
        return _matches(pattern, spellings + [each.with_messages_on_one_line() for each in spellings])


def _without_look_alikes(spelling: Spelling, written: str) -> Spelling:
    """Hide each such verb that the pattern does not name."""
    text = spelling.text
    if "git" not in text:
        return spelling
    for verb in _LOOK_ALIKES:
        first, _, second = verb.partition("-")
        if f" {verb}" in text and f"{first}-(" not in written and f"-{second}" not in written:
            text = text.replace(f" {verb}", " " + "x" * len(verb))
    return Spelling(text, spelling.prose)


def _runs(command: Command, phrase: Phrase) -> bool:
    """The phrase must start at a program, and not at an argument that only names one."""
    for invocation in spellings_of(command):
        programs = [base_name(word) for at, word in enumerate(invocation.words) if at in invocation.programs]
        if phrase["words"][0] in programs and has_phrase(invocation, phrase):
            return True
    return False


def _matches(pattern: Pattern, spellings: list[Spelling]) -> bool:
    # Overlapping, so that a match that starts in prose cannot swallow one that does not.
    return any(
        each.runs_at(start) for each in spellings for start, _ in spans(pattern, each.text, overlapped=True)
    )


FORM = CommandForm
