"""For `audit`: the moments at which a debt fell due, whether it was settled or not. No event imports this."""

from collections.abc import Iterator

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.forms.obligation.account import Account
from dd_hooks.checks.forms.obligation.debts import work_here
from dd_hooks.checks.forms.obligation.excuses import is_excused
from dd_hooks.checks.forms.obligation.judging import GOING_OUT, ObligationForm
from dd_hooks.checks.forms.obligation.turn_end import awaited_memories, holds_here
from dd_hooks.checks.forms.obligation.waiting import first_to_wait, opened_between
from dd_hooks.checks.planned import PlannedCall
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.turn_end import TurnEnd

Occasions = Iterator[tuple[Check, Finding | None]]


def in_call(
    obligations: list[ObligationForm], planned: PlannedCall, account: Account, *, was_refused: bool
) -> Occasions:
    for each in obligations:
        if was_refused and not each.keys["before"]:
            # The guard may have stopped a push for it. One that ran broke nothing: the turn had not ended.
            guarded = ObligationForm(each.check, {**each.keys, "before": GOING_OUT})
            if finding := first_to_wait(guarded, planned, account, 0):
                yield each.check, finding
        elif (finding := first_to_wait(each, planned, account, 0)) or _follows_work(each, planned, account):
            yield each.check, finding


def _follows_work(obligation: ObligationForm, planned: PlannedCall, account: Account) -> bool:
    has_work = bool(work_here(account.debt(obligation.check["memory"])))
    return any(
        has_work or opened_between(obligation, None, command, planned)
        for command in planned.commands()
        if obligation.waits(command, planned, is_guarded=False)
    )


def in_claims(obligations: list[ObligationForm], account: Account, end: TurnEnd) -> Occasions:
    for each in obligations:
        has_work = work_here(account.debt(each.check["memory"]))
        if has_work and holds_here(account, each.check) and each.is_claimed_in(end.last_message()):
            yield each.check, _unsettled(each, account, "your reply")


def in_standing_debts(account: Account, end: TurnEnd, judged: dict[str, tuple[int, bool]]) -> Occasions:
    """`judged` has, by memory, the newest work that a turn has ended with, and whether anything was owed."""
    awaited = awaited_memories(account, end)
    for each in ObligationForm.of_memories(account.around.index, account.stored["debts"]):
        memory = each.check["memory"]
        work = work_here(account.debt(memory))
        if each.keys["before"] or not work or memory in awaited or not holds_here(account, each.check):
            continue
        finding, newest = _unsettled(each, account, "this turn"), max(version["written"] for version in work)
        formerly, was_owed = judged.get(memory, (0, False))
        judged[memory] = (max(newest, formerly), bool(finding))
        if newest > formerly or (finding and not was_owed):
            yield each.check, finding


def _unsettled(obligation: ObligationForm, account: Account, place: str) -> Finding | None:
    owed = account.owed(obligation.check)
    if not owed or is_excused(account, obligation.check):
        return None
    return obligation.finding(place, owed, account.debt(obligation.check["memory"])["failure"])
