"""The one walk of a conversation. It needs only its arguments and today's files, so any process can do it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from dd_hooks.checks.form import forms_of
from dd_hooks.engine.compiled import Check
from dd_hooks.history.steps import Step
from dd_hooks.hook.actions.shell import follow
from dd_hooks.hosts.event import Event
from dd_hooks.shell.model import LONGEST_COMMAND
from dd_hooks.simulate.scratch import ScratchProject
from dd_hooks.simulate.stand_ins import Question, Shareable, StandIns, TodaysFiles
from dd_hooks.state.index import Index
from dd_hooks.state.project import Project
from dd_hooks.verdicts.concern import rules_in
from dd_hooks.verdicts.listener import Listener
from dd_hooks.verdicts.scene import Scene
from dd_hooks.verdicts.verdict import Hit, Verdict
from dd_hooks.verdicts.witness import Witness
from dd_hooks.verdicts.worktrees import Worktrees


@dataclass
class WalkRequest:
    number: int  # by which the caller knows the conversation
    steps: list[Step]
    to_judge: bytes | None  # an index of the rules to give a verdict on
    to_replay: bytes | None  # an index of the memories whose words to the agent are wanted


@dataclass
class WalkResult:
    number: int
    verdicts: dict[str, Verdict]  # by memory
    ran_out_of_time: set[str]  # the memories whose verdicts might be better on another day
    stand_ins: dict[Question, str]
    active_at: list[str]  # the times of the first and the last event of each day
    hits: list[Hit]
    has_refusals: bool  # `deny` would have refused a call
    events: int


@dataclass
class ConversationWalker:
    project: Project
    shareable: Shareable
    skips_calls: bool  # those that cannot concern an index, which is much quicker

    # These two serve all the walks of one process.
    @cached_property
    def _today(self) -> TodaysFiles:
        return TodaysFiles(self.shareable)

    @cached_property
    def _places(self) -> Project:
        return ScratchProject(self.project)

    def __call__(self, request: WalkRequest) -> WalkResult:
        project = ScratchProject(self._places)
        stand_ins = StandIns(self._today)
        placed = list(map(Worktrees(project).place, request.steps))
        steps = [step for _, step in placed]
        witness = listener = None
        if request.to_judge:
            witness = Witness(project, Index.of(request.to_judge), stand_ins, steps)
        if request.to_replay:
            # What it looks at has no bearing on a verdict.
            listener = Listener(project, Index.of(request.to_replay), StandIns(self._today), steps)
        self._walk(project, steps, [each for each in (witness, listener) if each])
        verdicts = witness.verdicts() if witness else {}
        hits = listener.hits if listener else []
        if any(worktree for worktree, _ in placed):
            if request.to_judge:
                verdicts |= self._verdicts_by_worktree(project, Index.of(request.to_judge), stand_ins, placed)
            if request.to_replay:
                hits = self._hits_by_worktree(project, Index.of(request.to_replay), hits, placed)
        return WalkResult(
            number=request.number,
            verdicts=verdicts,
            ran_out_of_time=witness.ran_out_of_time if witness else set(),
            stand_ins=stand_ins.answers,
            active_at=_first_and_last_of_each_day(steps),
            hits=hits,
            has_refusals=bool(listener and listener.has_refusals),
            events=sum(step.event_count for step in steps if step.counts),
        )

    def _verdicts_by_worktree(
        self, project: Project, index: Index, stand_ins: StandIns, placed: list[tuple[str, Step]]
    ) -> dict[str, Verdict]:
        verdicts = {memory: Verdict([], is_undecided=False) for memory in _confined_to_a_worktree(index)}
        for steps in _steps_of_each_worktree(placed) if verdicts else []:
            witness = Witness(project, index, stand_ins, steps)
            self._walk(project, steps, [witness])
            for memory, verdict in witness.verdicts().items():
                if memory in verdicts:
                    verdicts[memory] = Verdict(
                        verdicts[memory].occasions + verdict.occasions, verdict.is_undecided
                    )
        return verdicts

    def _hits_by_worktree(
        self, project: Project, index: Index, hits: list[Hit], placed: list[tuple[str, Step]]
    ) -> list[Hit]:
        memories = _confined_to_a_worktree(index)
        if not memories:
            return hits

        def is_confined(hit: Hit) -> bool:
            return hit.memory in memories and hit.clause is None

        hits = [hit for hit in hits if not is_confined(hit)]
        for steps in _steps_of_each_worktree(placed):
            listener = Listener(project, index, StandIns(self._today), steps)
            self._walk(project, steps, [listener])
            hits += filter(is_confined, listener.hits)
        return sorted(hits, key=lambda hit: hit.at)

    def _walk(self, project: Project, steps: list[Step], observers: list[Witness | Listener]) -> None:
        latest_of_agent: dict[str, Step] = {}
        has_person = any(step.row.role == "person" for step in steps)
        for number, step in enumerate(steps):
            previous = latest_of_agent.get(step.row.agent, step)
            if step.row.role:
                latest_of_agent[step.row.agent] = step
            if not (step.event_count or step.row.kind == "answer"):
                continue
            concerned = []
            for observer in observers:
                if not self.skips_calls or observer.is_concerned_by(number):
                    concerned.append(observer)
                elif step.row.reach == "edits":
                    observer.pass_over_edit(step)
            if not concerned:
                continue
            events = step.events(_said_before(step, previous), has_person=has_person)
            scene = _scene(project, number, step, latest_of_agent.get(step.row.agent, step), events)
            for observer in concerned:
                observer.observe(scene)


def _confined_to_a_worktree(index: Index) -> list[str]:
    """What is owed for a change stops only the commands of its own worktree, so each is walked by itself.

    For every other rule, a conversation's worktrees are taken for one.
    """
    checks = [rule["check"] for rule in rules_in(index) if rule["check"]]
    return [check["memory"] for check in checks if _stops_changes(check)]


def _steps_of_each_worktree(placed: list[tuple[str, Step]]) -> Iterator[list[Step]]:
    for worktree in dict.fromkeys(worktree for worktree, _ in placed):
        yield [step for place, step in placed if place == worktree or step.row.kind != "call"]


def _stops_changes(check: Check) -> bool:
    return bool(check["paths"]) and all(form.speaks_only_at() is not None for form in forms_of(check))


def _said_before(step: Step, previous: Step) -> str:
    """Return the reply that a turn ends with, or the questions that an answer is to."""
    if previous.row.kind == "reply" or step.row.kind == "answer":
        return previous.row.text
    return ""


def _scene(project: Project, number: int, step: Step, shown_as: Step, events: list[Event]) -> Scene:
    line = None
    if events and 0 < len(events[0].call.command) <= LONGEST_COMMAND:
        cwd = events[0].cwd
        line = follow(project.at(cwd) or project, events[0].call, cwd, {})
    return Scene(number, step, shown_as, events, line)


def _first_and_last_of_each_day(steps: list[Step]) -> list[str]:
    first_of_day: dict[str, str] = {}
    last_of_day: dict[str, str] = {}
    for time in sorted(step.row.at for step in steps if step.counts and step.row.role):
        first_of_day.setdefault(time[:10], time)
        last_of_day[time[:10]] = time
    return sorted({*first_of_day.values(), *last_of_day.values()})
