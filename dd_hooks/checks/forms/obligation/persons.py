"""What a command that the person ran does to the debts."""

from __future__ import annotations

from dd_hooks.checks.forms.obligation.debts import work_here
from dd_hooks.checks.forms.obligation.lasting import lasting_obligations
from dd_hooks.checks.forms.obligation.work import is_open

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.forms.obligation.account import Account
    from dd_hooks.checks.forms.obligation.runs import Run
    from dd_hooks.checks.planned import PlannedCall


def backdate(run: Run, account: Account, started: int) -> None:
    """A run that is heard of late has seen only the work that is older."""
    run["started"] = started
    older = [work for work in work_here(account.debt(run["memory"])) if work["written"] < started]
    run["present"] &= {work["written"] for work in older}


def note_steps_taken(account: Account, planned: PlannedCall, started: int) -> None:
    """A debt ends once the person has taken the step that waited for it. Git is asked about its own."""
    from dd_hooks.shell.git_calls import GitCall

    for obligation in lasting_obligations(account.around.index, account.stored["debts"]):
        for command in planned.commands():
            call = GitCall.of(command)
            if (call and call.verb in ("commit", "push")) or not obligation.waits(
                command, planned, is_guarded=False
            ):
                continue
            for work in filter(is_open, work_here(account.debt(obligation.check["memory"]))):
                if work["written"] < started:
                    work["settled_by"] = "run"
