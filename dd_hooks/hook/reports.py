"""A report, the cap on how often an agent hears of one thing, and running a check within its time."""

from __future__ import annotations

import time

from dd_hooks.engine.patterns import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from dd_hooks.engine.compiled import Rule
    from dd_hooks.hook.visit import Visit

    Result = TypeVar("Result")

_MOST_HEARINGS = 2
_MOST_TIMEOUTS = 3  # of one check in one event, so that it cannot use up the others' time


class Report:
    def __init__(self, text: str, subject: str, rules: list[Rule], path: str = "") -> None:
        self.text, self.subject, self.rules, self.path = text, subject, rules, path
        self.told: list[tuple[str, str]] = []

    def mark_sent(self, visit: Visit, outcome: str) -> None:
        heard = visit.record["epoch"]["heard"]
        heard[self.subject] = heard.get(self.subject, 0) + 1
        for key, line in self.told:
            visit.record["told"].setdefault(key, []).append(line)
        for rule in self.rules:
            place = {"path": self.path} if self.path else {}
            visit.log(outcome, memory=rule["id"], characters=len(self.text) // len(self.rules), **place)


def may_hear(visit: Visit, subject: str) -> bool:
    return visit.record["epoch"]["heard"].get(subject, 0) < _MOST_HEARINGS


def attempt(visit: Visit, rule: Rule, place: str, search: Callable[[], list[Result]]) -> list[Result]:
    """Run one check. If it gives no answer, say so and go on to the next."""
    try:
        if time.monotonic() > visit.deadline or visit.timeouts.get(rule["id"], 0) >= _MOST_TIMEOUTS:
            raise Undecided("there was no time left")
        return search()
    except Undecided as error:
        visit.timeouts[rule["id"]] = visit.timeouts.get(rule["id"], 0) + 1
        visit.log("timeout", memory=rule["id"], path=place)
        visit.notices.once(
            f'the check of "{rule["title"]}" ({rule["id"]}) was not applied to {place}: {error}.'
        )
        return []
