"""A session's debts, brought up to date by each call."""

from __future__ import annotations

import time

from dd_hooks.checks.form_state import FormState
from dd_hooks.checks.forms.obligation.debts import Debts
from dd_hooks.checks.forms.obligation.judging import ObligationForm
from dd_hooks.engine.keys import COUNTERPARTS
from dd_hooks.engine.text import some_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from dd_hooks.checks.change import FileChange
    from dd_hooks.checks.finding import Finding
    from dd_hooks.checks.forms.obligation.debts import Debt
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.call import Call
    from dd_hooks.state.project import Project

    class Run(TypedDict):
        """A command that may settle an obligation, from its start until it is seen to end."""

        memory: str
        started: int
        hides_status: bool
        changed_later: list[str]  # the files that its line goes on to change
        task: str  # what names it in the notice of its end, once it is in the background

    class Account(TypedDict):
        """A session's obligations in one worktree."""

        start: tuple[str, int] | None  # the commit on which it started, and the length of the reflog then
        debts: dict[str, Debt]
        runs: dict[str, list[Run]]  # by call
        overruled: tuple[str, list[str]]  # the latest call that went ahead, and the memories against it


_MOST_OPEN_RUNS = 50  # a call that was refused or interrupted never reports its end
_NO_START = "only the agent's own changes settle an obligation, because {}."


class Ledger(FormState):
    stored: dict[str, Account]

    def at_start(self) -> None:
        """Only `unless_changed` needs to know where the session started."""
        around, account = self.around, self._account(self.around.project)
        if account["start"] or not (
            around.project.checkout and around.tree.is_real and around.index.has(COUNTERPARTS)
        ):
            return
        from dd_hooks.checks.forms.obligation.session_changes import starting_point
        from dd_hooks.state.git import GitError

        try:
            account["start"] = starting_point(around.git_in(around.project))
        except GitError as error:
            around.person.fault(_NO_START.format(error))

    def before_call(self, planned: PlannedCall) -> list[Finding]:
        self.at_start()
        debts = self._debts(planned.project)
        findings = [finding for each in self._named_by(planned) for finding in each.waiting(planned, debts)]
        self._stopping = [finding.check["memory"] for finding in findings]
        return findings

    def after_answer(self, planned: PlannedCall, told: list[Finding], *, goes_ahead: bool) -> None:
        for finding in told:
            self._debts(planned.project).note_raised(finding.check["memory"])
        shows_every_status = "pipefail" in planned.call.command or "set -e" in planned.call.command
        runs: list[Run] = [
            {
                "memory": each.check["memory"],
                "started": time.time_ns(),
                "hides_status": command.hides_status and not shows_every_status,
                "changed_later": planned.changed_between(command.effects_before),
                "task": "",
            }
            for each in self._named_by(planned)
            for command in planned.commands()
            if each.is_settled_by(command, planned)
        ]
        self._account(planned.project)["overruled"] = (planned.call.id, self._stopping if goes_ahead else [])
        if runs and goes_ahead:
            open_runs = self._account(planned.project)["runs"]
            open_runs[planned.call.id] = runs
            if len(open_runs) > _MOST_OPEN_RUNS:
                del open_runs[next(iter(open_runs))]

    def after_call(self, call: Call, changes: dict[str, FileChange]) -> None:
        project, index = self.around.project, self.around.index
        debts, open_runs = self._debts(project), self._account(project)["runs"]
        runs = open_runs.pop(call.id, [])
        if runs and (call.task or call.background):
            open_runs[call.id] = [{**run, "task": call.task or call.id} for run in runs]
            runs = []
        settled = {} if call.interrupted else _settle(debts, runs, failed=call.failed)
        for path, change in changes.items():
            checks = {
                check["memory"]: check
                for name in (path, change.moved_from)
                for check in index.file_checks(name)
            }
            for each in ObligationForm.among(list(checks.values())):
                if each.check["memory"] in settled:  # a run that formats a file has seen it so
                    opens = path in settled[each.check["memory"]]
                else:  # what git brought is not the agent's
                    opens = change.is_named or not change.from_git
                debts.note_change(each.check, path, change, time.time_ns(), opens=opens)
        call_id, memories = self._account(project)["overruled"]
        if call_id == call.id:  # the agent was told of the changes on that very line
            for memory in memories:
                debts.note_raised(memory)

    def after_background_call(self, notice: str, *, failed: bool) -> None:
        open_runs = self._account(self.around.project)["runs"]
        for call_id, runs in list(open_runs.items()):
            if any(run["task"] and run["task"] in notice for run in runs):
                _settle(self._debts(self.around.project), open_runs.pop(call_id), failed=failed)

    def at_stop(self) -> list[Finding]:
        """The agent hears of a debt once. If it stands after that, the person does."""
        findings = []
        for project, index in self.around.worktrees(list(self.stored)):
            debts = self._debts(project)
            checks = [rule["check"] for rule in map(index.rule, debts.memories()) if rule and rule["check"]]
            for each in ObligationForm.among(checks):
                if owed := debts.owed_for(each.check):
                    findings.append(each.finding(owed[0], owed))
                    findings[-1].is_known = bool(each.keys["before"]) or not self._raise(each, debts, owed)
        return findings

    def _raise(self, obligation: ObligationForm, debts: Debts, owed: list[str]) -> bool:
        memory, say = obligation.check["memory"], obligation.check["say"]
        if not debts.was_raised(memory) and self.around.agent.record.may_continue_for(memory):
            debts.note_raised(memory)
            return True
        if debts.note_left(memory):
            self.around.person.say(
                f"left undone: {say} The change to {some_of(owed)} calls for {obligation.remedy}."
            )
        return False

    def _named_by(self, planned: PlannedCall) -> list[ObligationForm]:
        return ObligationForm.among(planned.checks_in(self.around.index))

    def _debts(self, project: Project) -> Debts:
        return Debts(
            self._account(project)["debts"],
            lambda path: self.around.tree.fingerprint(project.root, path),
            lambda: self._changed_in_session(project),
        )

    def _changed_in_session(self, project: Project) -> list[str]:
        if not (start := self._account(project)["start"]):
            return []
        from dd_hooks.checks.forms.obligation.session_changes import changed_since
        from dd_hooks.state.git import GitError

        try:
            return changed_since(self.around.git_in(project), *start)
        except GitError as error:
            self.around.person.fault(_NO_START.format(error))
            return []

    def _account(self, project: Project) -> Account:
        return self.stored.setdefault(
            project.root, {"start": None, "debts": {}, "runs": {}, "overruled": ("", [])}
        )


def _settle(debts: Debts, runs: list[Run], *, failed: bool) -> dict[str, list[str]]:
    """For each obligation that is settled, the files whose change opens it again."""
    settling = [run for run in runs if run["hides_status"] or not failed]
    for run in settling:
        debts.note_run(run["memory"], run["started"])
    return {run["memory"]: run["changed_later"] for run in settling}


STATE = Ledger
