from collections.abc import Iterator
from typing import Any

from dd_hooks.checks.defining import keys
from dd_hooks.checks.defining.definition import Definition, Given, events_in
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.errors import Problem
from dd_hooks.engine.levels import STRICT

_LITERALS = {"commit": "commit", "pull_request": "gh"}


class MessageDefinition(Definition):
    name = key = "message"
    title = "A message: of a commit, a pull request or the agent's reply"
    own_keys = (keys.ON, keys.IF_CONTENT, keys.UNLESS_CONTENT)
    events = keys.MESSAGES
    is_pattern = takes_a_text = True
    narrowing = "narrow its pattern"

    @property
    def usual_events(self) -> tuple[str, ...]:
        return ("commit",)

    def is_named_by(self, given: Given) -> bool:
        return not events_in(given).isdisjoint(self.events)

    def contradictions(self, given: Given) -> Iterator[Problem]:
        if not given.keys() & {"if_content", "unless_content"}:
            remedy = "add it for what a message must match, or if_content for what it must not"
            yield Problem("is missing", remedy, "unless_content")
        if given.get("enforce") in STRICT and set(given["on"]) == {"reply"}:
            yield Problem(f"is {given['enforce']}, but a reply cannot be stopped", "remove it", "enforce")

    def prepare(self, check: Check, keys: Any) -> None:
        check["required_literals"] = [_LITERALS[event] for event in keys["on"] if event in _LITERALS]
        check["subjects"] = [event for event in keys["on"] if event != "pull_request"]
        check["enforce"] = check["enforce"] or "pause"


DEFINITIONS = (MessageDefinition(),)
