from collections.abc import Iterator
from typing import Any

from dd_hooks.checks import keys
from dd_hooks.checks.definition import (
    Definition,
    Given,
    cancelling,
    files_text,
    refuse_cancelled,
    stops_calls,
    what_becomes_of_a_call,
)
from dd_hooks.checks.forms.obligation.judging import GOING_OUT
from dd_hooks.engine.compiled import Check, Phrase
from dd_hooks.engine.errors import Problem
from dd_hooks.engine.phrases import required_literal

IF_CHANGED = keys.Globs(
    "if_changed",
    "After a change to these files",
    example="src/**",
    description="Globs; needs unless_ran or unless_changed",
    flag="--if-changed",
    flag_help="Check: a change here calls for something.",
)
UNLESS_RAN = keys.Commands(
    "unless_ran",
    "The agent must run one of",
    example="npm test",
    flag="--unless-ran",
    flag_help="That something is running this.",
    is_exception=True,
)
UNLESS_CHANGED = keys.Globs(
    "unless_changed",
    "Or change one of",
    example="CHANGELOG.md",
    flag="--unless-changed",
    flag_help="Or it is changing one of these.",
    is_exception=True,
)
BEFORE = keys.Commands(
    "before",
    "Before it runs",
    hint="If empty, it is told as its turn ends.",
    example="git push",
    description="Commands that wait for that, such as 'git push'",
    flag="--before",
    flag_help="Pause this command until then.",
)


class ObligationDefinition(Definition):
    name, key = "obligation", "if_changed"
    title = "An obligation: a change calls for a command, or another change"
    own_keys = (IF_CHANGED, UNLESS_RAN, UNLESS_CHANGED, BEFORE, keys.NOT_PATHS)
    narrowing = "narrow if_changed, or add to unless_ran a command that does the same job"

    def contradictions(self, given: Given) -> Iterator[Problem]:
        if not given.keys() & {"unless_ran", "unless_changed"}:
            yield Problem("nothing could settle it", "add unless_ran or unless_changed", self.key)
        if stops_calls(given) and "before" not in given:
            yield Problem("has no call to stop", "add `before`, or use report", "enforce")

    def prepare(self, check: Check, keys: Any) -> None:
        if keys["before"] and _commands(keys["before"]) <= _commands(keys["unless_ran"]):
            raise cancelling("unless_ran", "before")
        refuse_cancelled(keys, "if_changed", "not_paths", "unless_changed")
        check["paths"], check["not_paths"] = keys["if_changed"], keys["not_paths"]
        check["watched"] = keys["if_changed"] + keys["unless_changed"]
        check["counterparts"] = keys["unless_changed"]
        check["required_literals"] = list(
            map(required_literal, keys["unless_ran"] + (keys["before"] or GOING_OUT))
        )
        if keys["before"]:
            check["enforce"] = check["enforce"] or "pause"
        check["keeps_state"] = True

    def describe(self, given: Given) -> str:
        ways = [f"runs `{'` or `'.join(given['unless_ran'])}`"] if "unless_ran" in given else []
        ways += [f"changes {each}" for each in given.get("unless_changed", ())]
        outcome = "it is told as its turn ends"
        if "before" in given:
            outcome = f"`{'` or `'.join(given['before'])}` is {what_becomes_of_a_call(given.get('enforce'))}"
        files = files_text(given, self.key)
        return f"After the agent changes {files}, {outcome}, unless it {' or '.join(ways)}."


def _commands(phrases: list[Phrase]) -> set[tuple[str, ...]]:
    return {(*phrase["words"], *sorted(phrase["flags"])) for phrase in phrases}


DEFINITION = ObligationDefinition()
