import re
from collections.abc import Iterator
from typing import Any

from dd_hooks.checks.defining import keys
from dd_hooks.checks.defining.definition import Definition, Given, events_in
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.errors import Problem
from dd_hooks.engine.levels import STRICT

_LITERALS = {"commit": ["commit"], "pull_request": ["gh", "glab"], "reply": []}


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
        for event in keys["on"]:
            check["required_literals"] += _LITERALS[event]
        check["subjects"] = [event for event in keys["on"] if event != "pull_request"]
        check["enforce"] = check["enforce"] or "pause"
        sources = " ".join(keys[name]["source"] for name in ("if_content", "unless_content") if keys[name])
        keys["is_about_signing"] = re.search(r"(?i)signed|off-by|@", sources) is not None
        keys["looks_for_absence"] = "(?!" in sources or "(?<!" in sources

    def readings(self, keys: Any) -> list[Any]:
        """A required wording is not asked of git's own messages, unless an example says that it is."""
        asks_for_a_wording = not (keys["if_content"] or keys["is_about_signing"])
        return [{**keys, "spares_gits_own": spares} for spares in (asks_for_a_wording, False)]


DEFINITIONS = (MessageDefinition(),)
