"""What happened to each check in one conversation.

The hook's own handlers keep the files and the debts. What they tell the agent is capped and never repeated,
so the checks are also asked directly, just before each event is played.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from dd_hooks.audit.fragments import make_edits_fit
from dd_hooks.audit.rules import AuditedRule
from dd_hooks.audit.turns import with_final_ends
from dd_hooks.checks.branches import final_branch, holds_on, part_on_branches
from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import forms_of
from dd_hooks.checks.judge import Judge
from dd_hooks.checks.patterns import Undecided
from dd_hooks.checks.planned import PlannedCall
from dd_hooks.engine.compiled import Check
from dd_hooks.history.records import Record
from dd_hooks.history.steps import Step
from dd_hooks.hook.actions.shell import line_to_judge
from dd_hooks.hosts.event import Event
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.model import Command, Line
from dd_hooks.shell.statuses import blame_for_failure, may_be_skipped, sources_of_failure
from dd_hooks.simulate.simulation import SimulatedContext, Simulation
from dd_hooks.state.files import Unreadable
from dd_hooks.state.index import Index
from dd_hooks.state.project import Project

# "unsure": the transcript does not show whether the deed went through, or whether the run before it passed.
Outcome = Literal["kept", "broken", "stopped", "unsure"]
Verdicts = dict[str, list[Finding]]  # by memory, for each that had something to judge


@dataclass
class Seen:
    record: Record
    outcome: Outcome
    findings: list[Finding]


class Witness:
    def __init__(self, project: Project, index: Index, rules: list[AuditedRule]) -> None:
        self._simulation = Simulation(project, index, {}, is_recorded=True)
        self._checks = [each.check for each in rules]
        self._edits: dict[str, list[Step]] = defaultdict(list)  # by path
        self._turn_starts: dict[str, int] = {}  # where in those this turn's begin
        self._in_files: list[Finding] = []  # left by agents that have ended, while the turn goes on
        self.seen: dict[str, list[Seen]] = defaultdict(list)  # by memory
        self.undecided: set[str] = set()  # the memories whose checks gave no answer somewhere

    def follow(self, steps: list[Step]) -> None:
        if not any(step.row.branch for step in steps):
            self.undecided |= {each["memory"] for each in self._checks if not holds_on(each, None)}
        latest: dict[str, Step] = {}  # with a record, by agent
        for step in with_final_ends(steps):
            if step.row.role:
                latest[step.row.agent] = step
            source = latest.get(step.row.agent, step)
            events = step.events(source.row.text if source.row.kind == "reply" else "")
            if events and step.row.kind == "call":
                self._call(step, events)
                continue
            for event in events:
                if event.moment == "stop":
                    self._end_of_turn(source, event)
                self._play(event)
        # A transcript may break off in a turn. Its debts were not due yet, but its edits were made.
        for step in sorted(latest.values(), key=lambda each: not each.row.agent):
            stop = Event("Stop", "stop", step.conversation.id, step.row.cwd)
            stop.agent, stop.branch = step.row.agent, step.row.branch or None
            self._judge_files(self._simulation.context(stop))

    def _play(self, event: Event) -> list[Finding]:
        return [finding for played in self._simulation.play(event) for finding in played.answer.findings]

    def _note(self, step: Step, verdicts: Verdicts, if_found: Outcome) -> None:
        if step.counts and step.row.role:
            for memory, findings in verdicts.items():
                outcome = if_found if findings else "kept"
                if outcome == "broken" and all(each.is_doubtful for each in findings):
                    outcome = "unsure"
                self.seen[memory].append(Seen(step.record(), outcome, findings))

    def _call(self, step: Step, events: list[Event]) -> None:
        context, call, outcome = self._simulation.context(events[0]), events[0].call, step.row.outcome
        line = line_to_judge(context) if call.command else None
        planned = PlannedCall(context.project, events[0].cwd, call, line, context.tree)
        if outcome == "refused" or not call.failed:
            make_edits_fit(planned, context.tree)
        verdicts = self._verdicts(context, planned, was_refused=outcome == "refused")
        found = {memory: findings for memory, findings in verdicts.items() if findings}
        if outcome != "ran":
            self._note(step, found, "stopped" if outcome == "refused" else "unsure")
            return
        if call.failed or call.interrupted:
            part = (
                planned.only([each for each in line.commands if _took_effect(line, each)]) if line else None
            )
            sure = self._verdicts(context, part) if part else {}
            verdicts = {
                each: verdicts[each] for each in verdicts.keys() & sure if sure[each] or each not in found
            }
            self._note(step, {each: found[each] for each in found.keys() - verdicts}, "unsure")
        for path in planned.edits_by_path():
            self._edits[path].append(step)
        self._play(events[0])
        # Such as a push that did not wait for its failing test.
        for finding in self._play(events[1]):
            if verdicts.get(finding.check["memory"]) == []:
                finding.is_doubtful = bool(line and _several_could_fail(line))
                verdicts[finding.check["memory"]] = [finding]
        self._note(step, verdicts, "broken")

    def _verdicts(
        self, context: SimulatedContext, planned: PlannedCall, *, was_refused: bool = False
    ) -> Verdicts:
        """An edit that ran is judged as its turn ends, since it may yet be mended."""
        judge = self._judge(context)
        judge.branch = lambda: final_branch(planned)
        findings = judge.before(planned, is_guarded=False)
        if was_refused:
            findings += judge.outcome(planned)
            if planned.publishes():  # which is where the guard stops a turn that has violations
                findings += judge.files(context.tracker().changed_files()[context.project.root])
        occasions = self._occasions(planned)
        if any(check["keeps_state"] for check in planned.checks_in(context.index)):
            with context.form_states() as states:
                for state in states:
                    occasions += state.occasions_in(planned, was_refused=was_refused)
        return _by_memory(occasions, findings)

    def _occasions(self, planned: PlannedCall) -> list[tuple[Check, Finding | None]]:
        return [
            (check, None)
            for check in self._checks
            if (part := part_on_branches(check, planned))
            and any(form.is_occasion(part) for form in forms_of(check))
        ]

    def _end_of_turn(self, last: Step, event: Event) -> None:
        context = self._simulation.context(event)
        self._judge_files(context)
        if event.agent:
            return
        planned = PlannedCall(context.project, event.cwd, event.call, None, context.tree)
        planned.reply = event.end.last_message()
        occasions = self._occasions(planned)
        with context.form_states() as states:
            occasions += [each for state in states for each in state.occasions_at_stop(event.end)]
        in_reply = self._judge(context).message("reply", event.end.last_message)
        self._note(last, _by_memory(occasions, in_reply), "broken")

    def _judge_files(self, context: SimulatedContext) -> None:
        """What a subagent left counts once the main agent has left it too. The moment is that of the edit."""
        self._in_files += self._judge(context).files(context.tracker().changed_files()[context.project.root])
        if context.event.agent:
            return
        by_edit: dict[tuple[str, str], tuple[Step, list[Finding]]] = {}
        for finding in self._in_files:
            if _still_stands(finding, context):
                edits = self._edits[finding.path]
                edits = (
                    edits[self._turn_starts.get(finding.path, 0) :] or edits
                )  # a subagent may outlast a turn
                step = next((each for each in edits if finding.text in _compact(each.row.text)), edits[-1])
                by_edit.setdefault((step.row.ref, finding.check["memory"]), (step, []))[1].append(finding)
        for step, findings in by_edit.values():
            self._note(step, _by_memory([], findings), "broken")
        self._in_files.clear()
        self._turn_starts = {path: len(edits) for path, edits in self._edits.items()}

    def _judge(self, context: SimulatedContext) -> Judge:
        """With no deadline, so that a slow check cannot use up another's time."""
        judge = Judge(context.index, lambda check, _place, _why: self.undecided.add(check["memory"]))
        judge.branch = lambda: context.tree.branch(context.project)
        return judge


def _by_memory(occasions: list[tuple[Check, Finding | None]], findings: list[Finding]) -> Verdicts:
    verdicts: Verdicts = {check["memory"]: [] for check, _ in occasions}
    for finding in (*findings, *(finding for _, finding in occasions if finding)):
        verdicts.setdefault(finding.check["memory"], []).append(finding)
    return verdicts


def _took_effect(line: Line, command: Command) -> bool:
    """On a line that failed. A test that fails has been run, but a commit that fails has not been made."""
    if may_be_skipped(line, command):
        return False
    return GitCall.of(command) is None or blame_for_failure(line, command) == "none"


def _several_could_fail(line: Line) -> bool:
    return sum(GitCall.of(each) is None for each in sources_of_failure(line)) > 1


def _compact(text: str) -> str:
    """As a finding has its line."""
    return "".join(text.split())


def _still_stands(finding: Finding, context: SimulatedContext) -> bool:
    with suppress(Unreadable, Undecided):
        text = context.tree.text(context.project.root, finding.path) or ""
        return any(
            finding.text in form.violating_lines(text, finding.path) for form in forms_of(finding.check)
        )
    return True
