"""Whether a call must wait for a debt."""

from __future__ import annotations

from dd_hooks.checks.forms.obligation.debts import all_work
from dd_hooks.checks.forms.obligation.excuses import is_excused
from dd_hooks.checks.forms.obligation.runs import foreseen_shortfall
from dd_hooks.checks.forms.obligation.steps import in_words, is_possible
from dd_hooks.checks.forms.obligation.work import is_open
from dd_hooks.checks.violations.waivers import topics_in
from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.keys import is_about
from dd_hooks.engine.levels import STRICT
from dd_hooks.engine.text import one_line
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.state.project import MEMORIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.finding import Finding
    from dd_hooks.checks.forms.obligation.account import Account
    from dd_hooks.checks.forms.obligation.debts import Debt
    from dd_hooks.checks.forms.obligation.judging import ObligationForm
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check
    from dd_hooks.shell.model import Command
    from dd_hooks.state.index import Index

_MOST_REFUSALS = 3


def first_to_wait(
    obligation: ObligationForm, planned: PlannedCall, account: Account, turn: int
) -> Finding | None:
    """The line is played in order, up to each command that must wait."""
    check, is_guarded = obligation.check, account.around.index.header["settings"]["guard"] != "off"
    for command in planned.commands():
        if not obligation.waits(command, planned, is_guarded=is_guarded):
            continue
        debt = account.debt(check["memory"])
        runs = obligation.runs_before(command, planned)
        # Of several runs, each may cover a part.
        shortfall = foreseen_shortfall(obligation, debt, planned, runs[0]) if len(runs) == 1 else ""
        if shortfall:
            runs = []
        standing = [] if runs else account.owed(check) + _arriving(check, planned, command, account)
        fresh = opened_between(obligation, runs[-1] if runs else None, command, planned)
        owed = taken_along(check, list(dict.fromkeys(standing + fresh)), command, planned, account)
        if not owed or _is_excused_on_the_line(check, planned, command) or is_excused(account, check):
            continue
        finding = obligation.finding(planned.place_of(command), owed, debt["failure"] if standing else None)
        finding.detail = f"{finding.detail} {shortfall or debt.get('shortfall', '')}".strip()
        if finding.level == "deny":
            _keep_from_trapping(finding, obligation, account)
        is_told = finding.level not in STRICT and _is_told(debt, turn)
        finding.is_debt = bool(standing) and not is_told
        finding.is_known = is_told and not fresh
        return finding
    return None


def taken_along(
    check: Check, paths: list[str], waiting: Command, planned: PlannedCall, account: Account
) -> list[str]:
    """Return those of the files for which a command waits. A commit waits only for those that it holds."""
    call = GitCall.of(waiting)
    if not (check["paths"] and paths and call and call.verb == "commit"):
        return paths
    from dd_hooks.checks.forms.obligation.commits import held_by

    git = account.around.git_in(account.project)
    return held_by(call, waiting, paths, planned, git, account.debt(check["memory"]))


def opened_between(
    obligation: ObligationForm, run: Command | None, waiting: Command, planned: PlannedCall
) -> list[str]:
    """By the line itself, since its last settling run."""
    changed = planned.changed_between(run.effects_before if run else 0, waiting.effects_before)
    commands = planned.commands()
    between = commands[commands.index(run) + 1 if run else 0 : commands.index(waiting)]
    steps = filter(None, (obligation.step_done("if_ran", command, planned) for command in between))
    deeds = [in_words(step["kind"], step["text"], "did") for step in steps]
    covered = [path for path in changed if is_about(obligation.check, path)]
    return deeds + [path for path in covered if not obligation.would_skip(path, planned)]


def _keep_from_trapping(finding: Finding, obligation: ObligationForm, account: Account) -> None:
    """A refusal gives way to a pause if nothing could settle its debt, and to a question if nothing does."""
    check = obligation.check
    person = account.around.person
    if not _can_be_settled(obligation, account):
        finding.level = "pause"
        person.once(
            f'the check of "{check["title"]}" only pauses, since {obligation.remedy} cannot be done or seen '
            "here. `dd-hooks doctor` and `dd-hooks health` say why."
        )
        return
    debt = account.debt(check["memory"])
    if debt.get("refusals", 0) < _MOST_REFUSALS:
        return
    # This is said in every host, since one that can ask may have nobody to ask.
    person.once(
        f'"{one_line(check["title"], 150)}" has refused the agent three times. To release it, '
        f"{_how_to_release(check, account.around.index)} in your own terminal, "
        f"or do the refused step yourself. It waits for {obligation.remedy}."
    )
    if debt["failure"] is None:  # a run that failed shows that the rule is doing its job
        finding.level = "ask"
        finding.detail += " This was refused three times with no attempt at that, so the user decides."


def _how_to_release(check: Check, index: Index) -> str:
    editing = f"run `dd-hooks edit {check['memory']} --enforce pause`"
    for summary in index.summaries():
        if summary["id"] == check["memory"] and summary["source"] == "included":  # so it is read-only
            return f"copy {summary['file']} into {MEMORIES}/ and {editing}"
    return editing


def _can_be_settled(obligation: ObligationForm, account: Account) -> bool:
    if obligation.check["counterparts"]:
        return True
    unseen = account.around.unseen_steps
    return any(is_possible(step, unseen, account.project.root) for step in obligation.keys["unless_ran"])


def _is_told(debt: Debt, turn: int) -> bool:
    """A pause that was heeded expires after the next turn."""
    if debt["stopped_in"] is None:
        return False
    return debt["was_overruled"] or turn <= debt["stopped_in"] + 1


def _is_excused_on_the_line(check: Check, planned: PlannedCall, waiting: Command) -> bool:
    effects = planned.line.effects_between(0, waiting.effects_before) if planned.line else []
    if check["enforce"] not in STRICT and any(
        check["topic"] in topics_in(each.content or "") for each in effects
    ):
        return True
    return any(
        matches_any(check["counterparts"], path)
        for path in planned.changed_between(0, waiting.effects_before)
    )


def _arriving(check: Check, planned: PlannedCall, waiting: Command, account: Account) -> list[str]:
    """Work that is not here now, and that the line brings back or pushes by its branch's name."""
    commands = planned.commands()
    calls = [GitCall.of(each) for each in commands[: commands.index(waiting) + 1] if not each.is_elsewhere]
    branches = {name for call in calls if call for name in call.branches_taken_from}
    pops = sum(call.stashes for call in calls if call) < 0
    paths, known = [], set()
    for path, work in all_work(account.debt(check["memory"])):
        known.add(work["written"])
        is_popped = work["whereabouts"] == "stashed" and pops
        is_named = work["whereabouts"] == "other_branch" and work["branch"] in branches
        if not work["settled_by"] and (is_popped or is_named):
            paths.append(path)
    for debt in account.debts_elsewhere(check["memory"]):
        for path, work in all_work(debt):
            if is_open(work) and work["branch"] in branches and work["written"] not in known:
                paths.append(path)
    return [path for path in paths if is_about(check, path)]
