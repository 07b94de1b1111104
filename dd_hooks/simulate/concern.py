"""Telling, without playing it, that a recorded step cannot change what an index says."""

from dd_hooks.checks.form import forms_of
from dd_hooks.checks.waivers import MARK
from dd_hooks.engine.keys import SUBJECT_CHECKS, TOUCH_CHECKS
from dd_hooks.history.reach import as_whole_word
from dd_hooks.history.rows import Row
from dd_hooks.history.steps import Step
from dd_hooks.state.index import IDS, Index


class Concern:
    def __init__(self, index: Index) -> None:
        rules = list(filter(None, map(index.rule, index.table(IDS))))
        checks = [rule["check"] for rule in rules if rule["check"]]
        tables = [name for name in index.header["tables"] if name != "run:commands"]
        events = {name.partition(":")[0] for name in tables}
        if index.header["settings"]["early"] and not events.isdisjoint(("edit", "write")):
            events.add("read")
        self._words = list(map(as_whole_word, index.table("run:commands")))
        for check in checks:  # one that keeps state names steps, and the others have patterns
            self._words += map(
                as_whole_word if check["keeps_state"] else str.lower, check["required_literals"]
            )
        self._any_call = any(":" in subject for subject in index.table(SUBJECT_CHECKS))
        self._any_command = not events.isdisjoint(("run", "output"))
        self._reaches = {"unknown", "changes"}
        if TOUCH_CHECKS in tables or not events.isdisjoint(("read", "search")):
            self._reaches |= {"looks", "publishes"}
        if any(check["watched"] and not check["keeps_state"] for check in checks):
            self._reaches.add("publishes")  # the turn's files are judged before they go out
        has_triggers = any(rule["clauses"] for rule in rules)
        self.reads_prompts = has_triggers
        occasions = [form.speaks_only_at() for check in checks for form in forms_of(check)]
        self._occasions = [as_whole_word(word) for each in occasions for word in each or ()]
        self._speaks_anywhere = has_triggers or None in occasions

    def may_include(self, row: Row) -> bool:
        if row.reach in self._reaches or self._any_call:
            return True
        return bool(row.words) and (self._any_command or any(word in row.words for word in self._words))

    def up_to_the_last_occasion(self, steps: list[Step]) -> list[Step]:
        end = len(steps)
        while end and not self._may_speak_at(steps[end - 1].row):
            end -= 1
        return steps[:end]

    def _may_speak_at(self, row: Row) -> bool:
        if self._speaks_anywhere or (row.kind == "call" and row.reach == "unknown"):
            return True
        # A waiver is reported as it is written.
        return MARK in row.details or any(word in row.words for word in self._occasions)
