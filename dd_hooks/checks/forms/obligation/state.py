"""A session's debts, brought up to date by each event."""

from __future__ import annotations

from dd_hooks.checks.change import FileChange
from dd_hooks.checks.form_state import FormState
from dd_hooks.checks.forms.obligation import debts, excuses
from dd_hooks.checks.forms.obligation.account import Account
from dd_hooks.checks.forms.obligation.judging import ObligationForm
from dd_hooks.checks.forms.obligation.runs import Ending, planned_run, work_seen
from dd_hooks.checks.forms.obligation.turn_end import standing_debts, tell_of_what_is_left
from dd_hooks.checks.forms.obligation.waiting import first_to_wait
from dd_hooks.checks.tree import ABSENT
from dd_hooks.checks.waivers import MARK
from dd_hooks.shell.statuses import guards
from dd_hooks.shell.texts import typed_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from dd_hooks.checks.finding import Finding
    from dd_hooks.checks.form_state import Surroundings
    from dd_hooks.checks.forms.obligation.account import StoredAccount
    from dd_hooks.checks.forms.obligation.runs import OpenCall, Run
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.call import Call
    from dd_hooks.engine.turn_end import TurnEnd

_MOST_OPEN_CALLS = 50  # one that was refused or interrupted never reports its end


class Ledger(FormState):
    def __init__(self, around: Surroundings, stored: dict[str, Any]) -> None:
        super().__init__(around, stored)
        self._accounts: dict[str, StoredAccount] = stored.setdefault("accounts", {})  # by worktree
        self._account = Account(around, around.project, self._accounts)
        self._turn: int = stored.setdefault("turn", 0)
        self._waiting: list[Finding] = []

    def at_start(self) -> None:
        excuses.note_start(self._account)
        self._account.look()

    def at_prompt(self, text: str, *, is_subagents: bool) -> None:
        self.stored["turn"] += not is_subagents
        self.at_start()

    def after_clear(self, former: dict[str, Any]) -> None:
        """A debt that stops a call outlasts the conversation. The agent has not heard of it."""
        for root, account in former.get("accounts", {}).items():
            kept = [
                each
                for each in ObligationForm.of_memories(self.around.index, account["debts"])
                if each.keys["before"]
            ]
            account["debts"] = {each.check["memory"]: account["debts"][each.check["memory"]] for each in kept}
            for debt in account["debts"].values():
                debts.renew(debt)
            self._accounts[root] = account
        self._account = Account(self.around, self.around.project, self._accounts)

    def before_call(self, planned: PlannedCall) -> list[Finding]:
        self.at_start()
        found = (first_to_wait(each, planned, self._account, self._turn) for each in self._named_by(planned))
        self._waiting = list(filter(None, found))
        return self._waiting

    def after_answer(self, planned: PlannedCall, told: list[Finding], *, goes_ahead: bool) -> None:
        account = self._account
        for finding in self._waiting:
            debt = account.debt(finding.check["memory"])
            if finding in told:
                debt["stopped_in"] = self._turn
            debt["was_overruled"] |= goes_ahead
        if not goes_ahead:
            return
        edited = planned.edits_by_path()
        for path, edits in edited.items():
            if any(MARK in f"{edit.text}{edit.appended}" for edit in edits):
                excuses.note_waivers_before(account, path, account.text(path))
        calls = account.stored["calls"]
        calls[planned.call.id] = {
            "runs": [run for each in self._named_by(planned) for run in self._runs(each, planned)],
            "fingerprints": {
                path: account.fingerprint(path) for path in edited if self.around.index.file_checks(path)
            },
            "uses_git": bool(planned.line and planned.line.git_sources),
            "overruled": [finding.check["memory"] for finding in self._waiting],
            "task": "",
            "was_waited_for": False,
        }
        if len(calls) > _MOST_OPEN_CALLS:
            del calls[next(iter(calls))]

    def _runs(self, obligation: ObligationForm, planned: PlannedCall) -> list[Run]:
        memory, commands, runs = obligation.check["memory"], planned.commands(), []
        is_guarded = self.around.index.header["settings"]["guard"] != "off"
        for at, command in enumerate(commands):
            if obligation.is_settled_by(command, planned):
                waiting = (
                    each for each in commands[at + 1 :] if obligation.waits(each, is_guarded=is_guarded)
                )
                unguarded = [
                    each for each in waiting if planned.line and not guards(planned.line, command, each)
                ]
                followed_by = typed_text(unguarded[0]) if unguarded else ""
                runs.append(planned_run(memory, self._account.debt(memory), planned, command, followed_by))
        return runs

    def after_call(self, call: Call, changes: dict[str, FileChange]) -> list[Finding]:
        opened = self._account.stored["calls"].pop(call.id, None)
        runs = opened["runs"] if opened and not call.interrupted else []
        if opened and runs and (call.task or call.background):
            self._account.stored["calls"][call.id] = {**opened, "task": call.task or call.id}
            runs = []
        ending = Ending(failed=call.failed, output=call.output)
        passed = {run["memory"]: run for run in runs if ending.shows_a_pass(run)}
        for path, change in changes.items():
            self._note_change(path, change, opened, passed)
        self._account.look(after_git=bool(opened and opened["uses_git"]))
        overruled = opened["overruled"] if opened else []
        for memory in overruled:  # the agent was told of the changes on that very line
            debt = self._account.debt(memory)
            debt["stopped_in"], debt["was_overruled"] = self._turn, True
        return self._judge(runs, ending)

    def _note_change(
        self, path: str, change: FileChange, opened: OpenCall | None, passed: dict[str, Run]
    ) -> None:
        if change.from_git and not change.is_named:  # it is not the agent's
            return
        account, index = self._account, self.around.index
        base = account.base_of(change.moved_from or path, change, opened["fingerprints"] if opened else {})
        parts = [(path, change, base)]
        if change.moved_from:
            removal, creation = (
                FileChange(change.before, None, ("edit",)),
                FileChange(None, change.after, ("write",)),
            )
            parts = [(change.moved_from, removal, base), (path, creation, ABSENT)]
        if not change.from_git:
            excuses.note_waivers_before(account, path, change.before)
        for name, part, fingerprint in parts:
            for each in ObligationForm.among(index.file_checks(name)):
                run = passed.get(each.check["memory"])
                was_run = run is not None and path not in run["changed_later"]
                account.note_change(each.check, name, part, fingerprint, was_run=was_run)

    def _judge(self, runs: list[Run], ending: Ending) -> list[Finding]:
        """A failure that a push did not wait for is reported at once."""
        account, findings = self._account, {}
        for run in runs:
            debt, failure = account.debt(run["memory"]), ending.failure_of(run)
            if failure is None and not ending.shows_a_pass(run):
                continue
            seen = work_seen(run, debt)
            if failure is not None:  # what its line changed is open anyway, and now has a failure to show
                seen += [work for work in debts.work_here(debt) if work["written"] > run["started"]]
            debts.note_run(debt, run["started"], seen, failure)
            if failure is None:
                debts.settle_copies(seen, account.debts_elsewhere(run["memory"]))
            elif run["followed_by"]:
                for each in ObligationForm.of_memories(self.around.index, [run["memory"]]):
                    if (owed := account.open_paths(each.check)) and not excuses.is_excused(
                        account, each.check
                    ):
                        findings[run["memory"]] = each.finding(run["followed_by"], owed, failure)
        return list(findings.values())

    def after_background_call(self, notice: str, *, failed: bool, output: list[str]) -> None:
        self._account.look()
        calls = self._account.stored["calls"]
        for call_id, opened in list(calls.items()):
            if opened["task"] and opened["task"] in notice:
                self._judge(calls.pop(call_id)["runs"], Ending(failed=failed, output=output))

    def at_stop(self, end: TurnEnd) -> list[Finding]:
        findings, left = [], list[str]()
        for project, index in self.around.worktrees(list(self._accounts)):
            findings += standing_debts(Account(self.around, project, self._accounts), index, end, left)
        tell_of_what_is_left(self.around.person, left)
        return findings

    def _named_by(self, planned: PlannedCall) -> list[ObligationForm]:
        return ObligationForm.among(planned.checks_in(self.around.index))


STATE = Ledger
