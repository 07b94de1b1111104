"""What is open during one event. Only handlers get all of it; they pass on the parts that are needed."""

from __future__ import annotations

import time

from dd_hooks.engine.keys import FORMS_WITH_STATE
from dd_hooks.hook.delivery.notices import Notices
from dd_hooks.hosts.event import Answer
from dd_hooks.state.log import EventLog
from dd_hooks.state.refresh import refreshed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from dd_hooks.checks.files.change import ChangedFile
    from dd_hooks.checks.finding import Finding
    from dd_hooks.checks.judge import Judge
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.actions import Action
    from dd_hooks.engine.clauses import Match
    from dd_hooks.hook.delivery.outbox import Outbox
    from dd_hooks.hook.delivery.reports import Report, Reporter
    from dd_hooks.hosts.event import Event
    from dd_hooks.shell.model import Line
    from dd_hooks.state.agent import Agent
    from dd_hooks.state.index import Index
    from dd_hooks.state.project import Project
    from dd_hooks.tracking.form_states import FormStates
    from dd_hooks.tracking.tracker import Tracker
    from dd_hooks.tracking.workspace import Workspace

_SECONDS_TO_BUILD = 4.0
_LEAST_SECONDS_TO_BUILD = 1.0


class Context:
    """What a plain Read does not need is made, and imported, when it is asked for."""

    def __init__(
        self,
        event: Event,
        env: Mapping[str, str],
        project: Project,
        index: Index,
        agent: Agent,
        deadline: float,
    ) -> None:
        self.event, self.env, self.project, self.index, self.agent = event, env, project, index, agent
        self.settings, self.record, self._deadline = index.header["settings"], agent.record, deadline
        self.log = EventLog(event.name, event.session, event.agent)
        self.notices = Notices(project, event.session, self.log)
        self._outbox: Outbox | None = None
        self.line: Line | None = None  # this worktree's share of a command line that spans several
        self.lists_every_action = False  # also those that nothing in the store could match
        self.asks_for_consent = True  # to a change of the store or of the registration
        self.actions: list[Action] = []
        self.fired: list[Match] = []
        self._watched: list[Finding] = []
        self._workspace: Workspace | None = None

    def in_worktree(self, project: Project, index: Index) -> Context:
        other = Context(self.event, self.env, project, index, self.agent, self._deadline)
        other.log.entries, other.notices = self.log.entries, self.notices
        return other

    @property
    def outbox(self) -> Outbox:
        if self._outbox is None:
            from dd_hooks.hook.delivery.outbox import Outbox

            event, root = self.event, self.project.root
            self._outbox = Outbox(
                self.agent, self.index, root, self.log, self.notices, counts_bytes=event.counts_bytes
            )
            self._outbox.occasion = event.call.id if event.call.tool else event.turn
        return self._outbox

    @property
    def findings_sent(self) -> list[Finding]:
        """With those that were only counted."""
        return (self._outbox.findings if self._outbox else []) + self._watched

    def _watch(self, findings: list[Finding]) -> None:
        self._watched += findings
        for memory, path in dict.fromkeys((each.check["memory"], each.path) for each in findings):
            self.log.add("watched", memory=memory, **({"path": path} if path else {}))

    def inform(self, reports: list[Report], matches: list[Match]) -> Answer:
        """Most events have nothing to say, and need no outbox."""
        record = self.record
        has_news = reports or record.has_something_pending or any(record.lacks(each.rule) for each in matches)
        return self.outbox.inform(reports, matches) if has_news else Answer()

    def matches(self, actions: list[Action], line: Line | None = None) -> list[Match]:
        if self.index.header["packages"]:
            from dd_hooks.checks.scope.places import located

            actions = located(actions, self.index, self.project, self.event.cwd, line)
        self.actions, self.fired = actions, self.index.matches(actions)
        return self.fired

    def workspace(self) -> Workspace:
        if self._workspace is None:
            from dd_hooks.tracking.workspace import Workspace

            self._workspace = Workspace(
                self.project, self.index, self.agent, self.env, self._deadline, self.notices, fresh_index
            )
            # A subagent starts none of its own.
            self._workspace.unseen_steps = self.event.unseen_steps + (("agent",) if self.event.agent else ())
        return self._workspace

    def form_states(self) -> FormStates:
        from dd_hooks.tracking.form_states import FormStates

        return FormStates(self.workspace(), self.index.table(FORMS_WITH_STATE))

    def tracker(self) -> Tracker:
        from dd_hooks.tracking.tracker import Tracker

        return Tracker(self.workspace())

    def judge(self, project: Project | None = None, index: Index | None = None) -> Judge:
        """The judge of this worktree's checks, or of another's."""
        return self._judge(index or self.index, lambda: self.workspace().tree.branch(project or self.project))

    def judge_of_call(self, planned: PlannedCall) -> Judge:
        """A call may switch to another branch before it changes a file."""

        def branch() -> str | None:
            from dd_hooks.checks.scope.branches import final_branch

            return final_branch(planned)

        return self._judge(self.index, branch)

    def _judge(self, index: Index, branch: Callable[[], str | None]) -> Judge:
        from dd_hooks.checks.judge import Judge

        return Judge(
            index,
            self.notices.undecided,
            branch=branch,
            deadline=self._deadline,
            earlier_work=self._earlier_work,
        )

    def _earlier_work(self) -> list[ChangedFile]:
        """The end of a turn judges all its files at once, and so has none."""
        if self.event.moment == "stop":
            return []
        return self.tracker().changed_files().get(self.project.root, [])

    def reporter(self, root: str = "") -> Reporter:
        from dd_hooks.hook.delivery.reports import Reporter

        room = self.outbox.limit // 2
        return Reporter(
            self.record, self.notices, root or self.project.root, room, self.outbox.measure, self._watch
        )

    @property
    def wants_lessons(self) -> bool:
        is_switched_on = self.settings["capture"] and self.env.get("DD_HOOKS_CAPTURE") != "0"
        has_person = self.event.attended and not self.event.agent
        return is_switched_on and has_person and not self.record.asked_for_lesson


def fresh_index(project: Project, *, thorough: bool = False) -> Index:
    """Time spent waiting for another build counts, or the two together would outlast the event."""
    deadline = time.monotonic() + _SECONDS_TO_BUILD

    def build(previous: Index | None) -> bytes:
        from dd_hooks.memory import indexing

        seconds = max(deadline - time.monotonic(), _LEAST_SECONDS_TO_BUILD)
        return indexing.build(project, previous, seconds)

    return refreshed(project, build, thorough=thorough)
