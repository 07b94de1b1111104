"""Telling, without playing it, that a recorded step cannot change what an index says.

A test compares this with playing every step.
"""

from dd_hooks.checks.form import forms_of
from dd_hooks.checks.violations.waivers import MARK
from dd_hooks.engine.compiled import Check, Rule
from dd_hooks.engine.keys import SUBJECT_CHECKS, TOUCH_CHECKS
from dd_hooks.history.reach import Reach, as_whole_word
from dd_hooks.history.rows import Row
from dd_hooks.history.steps import Step
from dd_hooks.state.index import IDS, Index


class Concern:
    def __init__(self, index: Index, steps: list[Step]) -> None:
        rules = rules_in(index)
        checks = [rule["check"] for rule in rules if rule["check"]]
        events = _events_with_triggers(index)
        self._steps = steps
        self._reaches = _reaches_of_concern(index, checks, events)
        self._words = _words_of_concern(index, checks)
        self._wants_every_call = any(":" in subject for subject in index.table(SUBJECT_CHECKS))
        self._wants_every_command = not events.isdisjoint(("run", "output"))
        self._end = _end_of_last_occasion(rules, checks, steps)

    def includes(self, number: int) -> bool:
        if number >= self._end:
            return False
        row = self._steps[number].row
        if row.reach in self._reaches or self._wants_every_call:
            return True
        if number and row.branch != self._steps[number - 1].row.branch:
            return True
        if not row.words:
            return False
        return self._wants_every_command or any(word in row.words for word in self._words)


def rules_in(index: Index) -> list[Rule]:
    return list(filter(None, map(index.rule, index.table(IDS))))


def _events_with_triggers(index: Index) -> set[str]:
    """The triggers on `commands` are left out, since their words tell which calls concern them."""
    events = {name.partition(":")[0] for name in index.header["tables"] if name != "run:commands"}
    if index.header["settings"]["early"] and not events.isdisjoint(("edit", "write")):
        events.add("read")
    return events


def _reaches_of_concern(index: Index, checks: list[Check], events: set[str]) -> set[Reach]:
    reaches: set[Reach] = {"unknown", "changes"}
    if index.has(TOUCH_CHECKS) or not events.isdisjoint(("read", "search")):
        reaches |= {"looks", "publishes"}
    if any(check["watched"] and not check["keeps_state"] for check in checks):
        reaches.add("publishes")  # the turn's files are judged before they go out
    if any(check["keeps_state"] for check in checks):
        reaches.add("publishes")  # a commit's git hook may settle a debt
    return reaches


def _words_of_concern(index: Index, checks: list[Check]) -> list[str]:
    words = [as_whole_word(word) for word in index.table("run:commands")]
    for check in checks:
        for literal in check["required_literals"]:
            # A check that keeps state names steps, and the others have patterns.
            words.append(as_whole_word(literal) if check["keeps_state"] else literal.lower())
        if "command" in check["forms"]:  # an occasion need not match the pattern
            words += [as_whole_word(phrase["words"][-1]) for phrase in check["forms"]["command"]["occasions"]]
        # The guard speaks before a pull request is opened, by whichever road.
        if check["watched"] or check["keeps_state"]:
            words += [as_whole_word("gh"), as_whole_word("glab")]
    return words


def _end_of_last_occasion(rules: list[Rule], checks: list[Check], steps: list[Step]) -> int:
    """The number of steps after which nothing can speak any more."""
    if any(rule["clauses"] for rule in rules):
        return len(steps)
    words: list[str] = []
    for check in checks:
        for form in forms_of(check):
            speaks_at = form.speaks_only_at()
            if speaks_at is None:
                return len(steps)
            words += map(as_whole_word, speaks_at)
    end = len(steps)
    while end and not _may_speak_at(steps[end - 1].row, words):
        end -= 1
    return end


def _may_speak_at(row: Row, words: list[str]) -> bool:
    if row.kind == "call" and row.reach == "unknown":
        return True
    has_waiver = MARK in row.details  # which is reported as it is written
    return has_waiver or any(word in row.words for word in words)
