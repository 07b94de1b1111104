"""Telling, without playing it, that a recorded step cannot change what an index says.

A test compares this with playing every step.
"""

from dd_hooks.checks.files.touches import touches_in_home
from dd_hooks.checks.form import forms_of
from dd_hooks.checks.forms.obligation.books import is_file_of_hook
from dd_hooks.checks.forms.obligation.judging import STAGING_VERBS, ObligationForm
from dd_hooks.checks.violations.waivers import MARK
from dd_hooks.engine.compiled import Check, Rule
from dd_hooks.engine.globs import HOME
from dd_hooks.engine.keys import EVIDENCE, FORMS_WITH_STATE, SUBJECT_CHECKS, TOUCH_CHECKS, is_about_reading
from dd_hooks.engine.phrases import required_literal
from dd_hooks.history.reach import PATH_SEPARATOR, Reach, as_whole_word
from dd_hooks.history.rows import Row
from dd_hooks.history.steps import Step
from dd_hooks.simulate.stand_ins import StandIns
from dd_hooks.state.index import IDS, Index
from dd_hooks.state.project import Project
from dd_hooks.verdicts.git_hooks import PossibleHooks

_FORGES = [as_whole_word("gh"), as_whole_word("glab")]


class Concern:
    def __init__(self, project: Project, index: Index, stand_ins: StandIns, steps: list[Step]) -> None:
        rules = rules_in(index)
        checks = [rule["check"] for rule in rules if rule["check"]]
        events = _events_with_triggers(index)
        self._project = project
        self._index = index
        self._stand_ins = stand_ins
        self._steps = steps
        self._reaches = _reaches_of_concern(index, checks, events)
        self._phrases = _phrases_of_concern(index, checks)
        self._wants_every_call = any(":" in subject for subject in index.table(SUBJECT_CHECKS))
        self._wants_every_command = not events.isdisjoint(("run", "output"))
        self._has_work_to_guard = any(check["watched"] or check["keeps_state"] for check in checks)
        self._hooks = PossibleHooks(project, stand_ins, steps)
        self._end = _end_of_last_occasion(rules, checks, steps)
        self._answers_by_path: dict[tuple[str, str], bool] = {}

    def includes(self, number: int) -> bool:
        if number >= self._end:
            return False
        row = self._steps[number].row
        if row.reach in self._reaches or self._wants_every_call:
            return True
        if number and row.branch != self._steps[number - 1].row.branch:
            return True
        if self._may_meet_the_guard(row):
            return True
        if row.words and (self._wants_every_command or self._has_a_phrase(row)):
            return True
        if row.reach == "publishes" and self._index.has(FORMS_WITH_STATE) and self._hooks.may_run_at(row):
            return True
        if row.reach == "edits" and MARK in row.details:  # a waiver of a debt may be put in any file
            return True
        if row.reach == "edits" or self._index.has(TOUCH_CHECKS):
            return any(self._is_about(path, row.cwd) for path in row.paths.split(PATH_SEPARATOR))
        return False

    def _has_a_phrase(self, row: Row) -> bool:
        return any(all(text in row.words for text in phrase) for phrase in self._phrases)

    def _may_meet_the_guard(self, row: Row) -> bool:
        """It speaks before work goes out. A refused call may have met it, whatever today's config says."""
        is_guarded = self._index.header["settings"]["guard"] != "off" or row.outcome == "refused"
        if not (self._has_work_to_guard and is_guarded):
            return False
        return row.reach == "publishes" or any(forge in row.words for forge in _FORGES)

    def _is_about(self, path: str, cwd: str) -> bool:
        """Return whether something in the index could care that this file is read or changed."""
        if (path, cwd) not in self._answers_by_path:
            self._answers_by_path[path, cwd] = self._looks_up(path, cwd)
        return self._answers_by_path[path, cwd]

    def _looks_up(self, path: str, cwd: str) -> bool:
        index = self._index
        if index.has(FORMS_WITH_STATE) and is_file_of_hook(path):
            return True
        project = self._project.at(cwd) or self._project
        names = project.names(path, cwd)
        if names:
            self._stand_ins.ask(("kind", cwd, path))  # it would have another name, were it to become a link
        if any(map(index.watches, names)):
            return True
        names += [name for _, name in touches_in_home(project, "read", path, cwd)]
        return bool(index.touch_checks(names))


def rules_in(index: Index) -> list[Rule]:
    return list(filter(None, map(index.rule, index.table(IDS))))


def _events_with_triggers(index: Index) -> set[str]:
    """The triggers on `commands` are left out, since their words tell which calls concern them."""
    events = {name.partition(":")[0] for name in index.header["tables"] if name != "run:commands"}
    if index.header["settings"]["early"] and not events.isdisjoint(("edit", "write")):
        events.add("read")
    return events


def _reaches_of_concern(index: Index, checks: list[Check], events: set[str]) -> set[Reach]:
    """Return the reaches of the calls that must be played, whatever their words and paths."""
    reaches: set[Reach] = {"unknown", "changes"}
    if not events.isdisjoint(("read", "search")):
        reaches |= {"reads", "searches", "publishes"}
    if not events.isdisjoint(("edit", "write")) or index.has(EVIDENCE):
        reaches.add("edits")
    if any(_could_meet_a_search(check) for check in checks if check["touched"]):
        reaches |= {"searches", "publishes"}
    return reaches


def _could_meet_a_search(check: Check) -> bool:
    """Only a check that protects the project's own files from changes is sure not to."""
    if "protected" not in check["forms"] or is_about_reading(check):
        return True
    return any(glob["text"].startswith(HOME) for glob in check["touched"])


def _phrases_of_concern(index: Index, checks: list[Check]) -> list[list[str]]:
    """A command is of concern if its `words` have all the texts of one of these."""
    phrases = [[as_whole_word(word)] for word in index.table("run:commands")]
    for check in checks:
        for literal in check["required_literals"]:
            if check["keeps_state"]:  # it names steps, where the others have patterns
                phrases += _steps_filed_under(literal, check)
            else:
                phrases.append([literal.lower()])
        if "command" in check["forms"]:  # an occasion need not match the pattern
            for occasion in check["forms"]["command"]["occasions"]:
                phrases.append([as_whole_word(occasion["words"][-1])])
    return phrases


def _steps_filed_under(literal: str, check: Check) -> list[list[str]]:
    """`make lint` is filed under `make`, but `make test` cannot take that step."""
    phrases = []
    for obligation in ObligationForm.among([check]):
        for step in obligation.steps:
            for phrase in step["phrases"]:
                if required_literal(phrase) == literal:
                    phrases.append(phrase["words"])
    # A pull request is opened by many roads, and staging is followed though it is no step.
    if not phrases or literal in ("gh", "glab", *STAGING_VERBS):
        phrases = [[literal]]
    return [list(map(as_whole_word, words)) for words in phrases]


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
