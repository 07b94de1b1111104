"""Turns as the person sees them: where one ends, and what it left in the files."""

from collections import defaultdict
from collections.abc import Iterable

from dd_hooks.checks.files.tree import WorkingTree
from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import forms_of
from dd_hooks.checks.searching.patterns import Undecided
from dd_hooks.history.steps import Step
from dd_hooks.state.files import Unreadable


def ends_that_were_not_final(steps: list[Step]) -> set[int]:
    """The numbers of the turns' ends after which the agent went on unasked, as when a hook sent it back."""
    numbers = set()
    going_on = set()  # the agents that do more before their next prompt
    for number in reversed(range(len(steps))):
        row = steps[number].row
        if row.kind in ("call", "reply"):
            going_on.add(row.agent)
        elif row.kind == "prompt":
            going_on.discard(row.agent)
        elif row.kind == "turn_end" and row.agent in going_on:
            numbers.add(number)
    return numbers


class TurnsEdits:
    """A violation in a file is a breach if it stands as the turn ends. Its moment is that of the edit."""

    def __init__(self) -> None:
        self.violations: list[Finding] = []  # those that agents have left, while the turn goes on
        self._this_turn: dict[str, list[Step]] = defaultdict(list)  # by path
        self._earlier: dict[str, list[Step]] = defaultdict(list)  # a subagent may outlast a turn

    def add(self, step: Step, paths: Iterable[str]) -> None:
        for path in paths:
            self._this_turn[path].append(step)

    def end_turn(self, tree: WorkingTree, root: str) -> list[tuple[Step, list[Finding]]]:
        """The edits whose violations still stand, each with those."""
        by_ref: dict[str, tuple[Step, list[Finding]]] = {}
        for finding in self.violations:
            if _still_stands(finding, tree, root):
                step = self._edit_that_made(finding)
                _, findings = by_ref.setdefault(step.row.ref, (step, []))
                findings.append(finding)
        self.violations.clear()
        for path, steps in self._this_turn.items():
            self._earlier[path] += steps
        self._this_turn.clear()
        return list(by_ref.values())

    def _edit_that_made(self, finding: Finding) -> Step:
        edits = self._this_turn[finding.path] or self._earlier[finding.path]
        for step in edits:
            if finding.text in "".join(step.row.text.split()):  # a finding's text has no white space
                return step
        return edits[-1]


def _still_stands(finding: Finding, tree: WorkingTree, root: str) -> bool:
    try:
        text = tree.text(root, finding.path) or ""
        return any(
            finding.text in form.violating_lines(text, finding.path) for form in forms_of(finding.check)
        )
    except (Unreadable, Undecided):
        return True
