from collections.abc import Iterator
from typing import Any

from dd_hooks.checks.defining.definition import Definition, Given
from dd_hooks.checks.forms.obligation.step_key import Steps, kind_and_text, watch_for_steps
from dd_hooks.checks.forms.obligation.steps import in_words
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.errors import Problem
from dd_hooks.engine.levels import LEVELS, STRICT

_A_STEP = (
    "A command, or one of read: GLOB, edit: GLOB, skill: NAME, agent: TYPE, tool: GLOB, reply: PHRASE and "
    "{ tool = 'GLOB', input = { ARGUMENT = 'REGEX' } }."
)
_NEVER = Steps(
    "never",
    "Forbidden steps",
    hint=_A_STEP,
    example="skill: deploy",
    description="Forbidden steps. A tool may have input: {arg: regex}",
    flag="--never",
    flag_help=f"Check: this step is forbidden. {_A_STEP}",
)


class NeverDefinition(Definition):
    name = key = "never"
    title = "A forbidden step: a skill, a subagent, a tool or a command"
    own_keys = (_NEVER,)
    narrowing = "narrow its steps, or add unless_asked"

    def contradictions(self, given: Given) -> Iterator[Problem]:
        kinds = {kind_and_text(step)[0] for step in given["never"]}
        if given.get("enforce") in STRICT and kinds == {"reply"}:
            yield Problem(f"is {given['enforce']}, but a reply cannot be stopped", "remove it", "enforce")

    def prepare(self, check: Check, keys: Any) -> None:
        watch_for_steps(check, keys["never"])
        check["enforce"] = check["enforce"] or "pause"

    def describe(self, given: Given) -> str:
        level = given.get("enforce") or "pause"
        calls = []
        claims = []
        for kind, text in map(kind_and_text, given["never"]):
            if kind == "reply":
                claims.append(f'"{text}"')
            else:
                calls.append(in_words(kind, text, "doing"))
        sentences = []
        if calls:
            deeds = " or ".join(calls)
            sentences.append(f"{deeds[0].upper()}{deeds[1:]} is {LEVELS[level]}.")
        if claims:
            fate = LEVELS[level] if level == "watch" else "continued once"
            sentences.append(f"A turn that ends with {' or '.join(claims)} is {fate}.")
        return " ".join(sentences)


DEFINITIONS = (NeverDefinition(),)
