"""A session's accounts, and the entries that the ledger makes in them."""

from __future__ import annotations

from dd_hooks.checks.files.change import FileChange
from dd_hooks.checks.files.tree import ABSENT
from dd_hooks.checks.form_state import FormState
from dd_hooks.checks.forms.obligation import excuses
from dd_hooks.checks.forms.obligation.account import Account
from dd_hooks.checks.forms.obligation.judging import ObligationForm
from dd_hooks.checks.forms.obligation.work import Clock
from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.keys import is_about
from dd_hooks.engine.phrases import base_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from dd_hooks.checks.finding import Finding
    from dd_hooks.checks.form_state import Surroundings
    from dd_hooks.checks.forms.obligation.account import StoredAccount
    from dd_hooks.checks.forms.obligation.debts import Debt
    from dd_hooks.checks.forms.obligation.runs import Ending, OpenCall, Run
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check
    from dd_hooks.state.project import Project

_IN_NAMES_OF_HOOKS = ("pre-commit", "pre-push", "lefthook", "lintstaged", "lint-staged")


def ending_of(*, failed: bool, output: list[str]) -> Ending:
    from dd_hooks.checks.forms.obligation.runs import Ending

    return Ending(failed=failed, output=output)


def files_of_hooks(planned: PlannedCall) -> set[str]:
    """Return the names of the git hooks, and of their settings, that a call changes."""
    paths = [edit.path for edit in planned.call.edits]
    if planned.line:
        paths += [effect.path for effect in planned.line.changes()]
    return {base_name(path) for path in paths if is_file_of_hook(path)}


def is_file_of_hook(path: str) -> bool:
    name = base_name(path)
    return any(part in name for part in _IN_NAMES_OF_HOOKS)


def _is_covered_by_chance(check: Check, path: str) -> bool:
    """As `src/**` covers `src/a.pyc`: it would cover a file of any name there."""
    any_name = path[: path.rfind("/") + 1] + "_"
    return is_about(check, any_name) and not matches_any(check["counterparts"], path)


class Books(FormState):
    def __init__(self, around: Surroundings, stored: dict[str, Any]) -> None:
        super().__init__(around, stored)
        self._accounts: dict[str, StoredAccount] = stored.setdefault("accounts", {})  # by worktree
        agents, record = stored.setdefault("agents", {}), around.agent.record
        epoch, own = agents.get(around.agent.name, (0, {}))
        self._own: dict[str, Debt] = own if epoch == record.epoch else {}
        agents[around.agent.name] = (record.epoch, self._own)
        self._account = self._account_in(around.project)
        self._edited_hooks: set[str] = stored.setdefault("edited_hooks", set())
        self._named: tuple[PlannedCall, list[ObligationForm]] | None = None

    def _account_in(self, project: Project) -> Account:
        return Account(self.around, project, self._accounts, self._own, Clock(self.stored))

    def _named_by(self, planned: PlannedCall) -> list[ObligationForm]:
        """Return the obligations that a call concerns. A commit or a push does so through its hook too."""
        if self._named is None or self._named[0] is not planned:
            obligations = self._owing(planned.checks_in(self.around.index))
            if planned.line and planned.line.may_publish():
                from dd_hooks.checks.forms.obligation.hooked import with_hooks

                edited = self._edited_hooks | files_of_hooks(planned)
                obligations = with_hooks(obligations, planned, self._account, edited)
            self._named = (planned, obligations)
        return self._named[1]

    def _owing(self, checks: list[Check]) -> list[ObligationForm]:
        obligations = ObligationForm.among(checks)
        for each in obligations:
            if each.is_prerequisite:
                self._account.owe_from_the_start(each.check["memory"])
        return obligations

    def _exchange(self, account: Account) -> None:
        if self.around.tree.is_real:
            from dd_hooks.checks.forms.obligation.lasting import exchange_debts

            exchange_debts(account)

    def _runs(self, planned: PlannedCall) -> list[Run]:
        if not (obligations := self._named_by(planned)):
            return []
        from dd_hooks.checks.forms.obligation.runs import planned_runs

        is_guarded = self.around.index.header["settings"]["guard"] != "off"
        runs = []
        for obligation in obligations:
            debt = self._account.debt(obligation.check["memory"])
            own = planned_runs(obligation, debt, self._account.clock, planned, is_guarded=is_guarded)
            if len(own) > 1:
                from dd_hooks.checks.forms.obligation.repeats import note_repeats

                note_repeats(own, obligation, planned)
            if own and planned.line and planned.line.may_publish():
                from dd_hooks.checks.forms.obligation.hooked import allow_for_git

                for run in own:
                    allow_for_git(run, obligation)
            runs += own
        return runs

    def _judge(self, runs: list[Run], ending: Ending | None = None) -> list[Finding]:
        """Without an ending, they have passed."""
        if not runs:
            return []
        from dd_hooks.checks.forms.obligation.verdicts import judge_runs

        return judge_runs(self._account, runs, ending or ending_of(failed=False, output=[]))

    def _note_change(
        self, path: str, change: FileChange, opened: OpenCall | None, passed: dict[str, Run]
    ) -> None:
        if change.from_git and not change.is_named:  # it is not the agent's
            return
        account, index = self._account, self.around.index
        base = account.base_of(change.moved_from or path, change, opened["fingerprints"] if opened else {})
        parts = [(path, change, base)]
        if change.moved_from:
            removal = FileChange(change.before, None, ("edit",))
            creation = FileChange(None, change.after, ("write",))
            parts = [(change.moved_from, removal, base), (path, creation, ABSENT)]
        if not change.from_git:
            excuses.note_waivers_before(account, path, change.before)
        for name, part, fingerprint in parts:
            for each in ObligationForm.among(index.file_checks(name)):
                if change.is_by_product and _is_covered_by_chance(each.check, name):
                    continue
                run = passed.get(each.check["memory"])
                was_run = run is not None and path not in run["changed_later"]
                account.note_change(each.check, name, part, fingerprint, was_run=was_run)
