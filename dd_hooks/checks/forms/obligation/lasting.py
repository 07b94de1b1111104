"""Debts that belong to the work: the sessions of a worktree hand them on through one file."""

from __future__ import annotations

import time

from dd_hooks.checks.forms.obligation.debts import all_work, renew
from dd_hooks.checks.forms.obligation.excuses import is_excused
from dd_hooks.checks.forms.obligation.judging import ObligationForm
from dd_hooks.checks.forms.obligation.work import Movement, is_open, version_here
from dd_hooks.engine.keys import is_about
from dd_hooks.engine.levels import STRICT
from dd_hooks.engine.text import some_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dd_hooks.checks.finding import Finding
    from dd_hooks.checks.forms.obligation.account import Account
    from dd_hooks.checks.forms.obligation.work import Work
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.state.git import Git
    from dd_hooks.state.index import Index

    Unsettled = dict[int, tuple[str, Work]]  # with its path, by when it was written

FILE = "debts"  # in a worktree's state: the unsettled work, by memory
_WEEK = 7 * 86_400 * 10**9
_SECONDS_FOR_THE_LOCK = 2


def belongs_to_the_work(obligation: ObligationForm) -> bool:
    """Return whether it stops a call for a change. One that only disputes a reply is its session's."""
    stops_a_call = any(step["kind"] != "reply" for step in obligation.keys["before"])
    return stops_a_call and bool(obligation.check["paths"])


def lasting_obligations(index: Index, memories: Iterable[str]) -> list[ObligationForm]:
    return list(filter(belongs_to_the_work, ObligationForm.of_memories(index, memories)))


def is_recent(work: Work) -> bool:
    return work["written"] > time.time_ns() - _WEEK


def exchange_debts(account: Account) -> None:
    """Take over what earlier sessions left, and leave what this one owes."""
    account.stored.setdefault("began", account.clock.tick())
    state = account.project.state
    if not (account.stored["debts"] or state.read(FILE)):
        return
    try:
        with state.lock(f"{FILE}.lock", _SECONDS_FOR_THE_LOCK):
            former = state.load(FILE)
            if former is None:  # so what is missing from it has not been settled by others
                account.stored["shared"] = {}
            left: dict[str, Unsettled] = state.load(FILE) or {}
            for obligation in lasting_obligations(account.around.index, {*left, *account.stored["debts"]}):
                unsettled = left.setdefault(obligation.check["memory"], {})
                _take_over(account, obligation.check["memory"], unsettled)
                _hand_on(account, obligation, unsettled)
            left = {memory: unsettled for memory, unsettled in left.items() if unsettled}
            if left != (former or {}):
                state.save(FILE, left)
    except OSError as error:
        account.around.agent.failure = error


def _take_over(account: Account, memory: str, unsettled: Unsettled) -> None:
    """A session that was running already owes nothing for another's work."""
    debt = account.debt(memory)
    shared = account.stored.setdefault("shared", {}).setdefault(memory, set())
    known = {work["written"] for _, work in all_work(debt)} | shared
    for written, (path, work) in sorted(unsettled.items()):
        if not is_recent(work):
            del unsettled[written]
        elif written < account.stored["began"] and written not in known:
            copy = work.copy()
            versions = debt["work"].setdefault(path, [])
            if version_here(versions) and copy["whereabouts"] == "here":
                copy["whereabouts"] = "replaced"
            versions.insert(0, copy)
            account.locate(path, versions, Movement(account.branch, moved_head=True, changed_stash=False))
            account.stored.setdefault("inherited", set()).add(written)
            renew(debt)


def _hand_on(account: Account, obligation: ObligationForm, unsettled: Unsettled) -> None:
    memory = obligation.check["memory"]
    debt = account.debt(memory)
    shared = account.stored["shared"][memory]
    standing = {}
    for path, work in all_work(debt):
        written = work["written"]
        is_inherited = written in account.stored.get("inherited", ())
        has_ended = (written in shared and written not in unsettled) or not is_recent(work)
        if has_ended and (is_inherited or is_recent(work)):  # another session has settled it, or it is old
            work["settled_by"] = work["settled_by"] or "run"
        if not (has_ended or work["settled_by"] or work["whereabouts"] in ("replaced", "undone")):
            standing[written] = (path, work)
        unsettled.pop(written, None)
    for written in shared:
        unsettled.pop(written, None)
    if debt["was_overruled"] or (standing and is_excused(account, obligation.check)):
        standing = {}
    unsettled.update(standing)
    account.stored["shared"][memory] = set(standing)


def end_what_has_gone_out(account: Account, memories: list[str]) -> None:
    """The person may have committed or pushed the work in a terminal of their own."""
    for obligation in lasting_obligations(account.around.index, memories):
        memory = obligation.check["memory"]
        shared = account.stored.get("shared", {}).get(memory, set())
        works = all_work(account.debt(memory))
        owed = {path: work for path, work in works if is_open(work) and work["written"] in shared}
        if owed and account.project.checkout:
            for path in _gone_out(obligation, account.around.git_in(account.project), owed):
                owed[path]["settled_by"] = "run"


def _gone_out(obligation: ObligationForm, git: Git, owed: dict[str, Work]) -> set[str]:
    """Return the files whose `before` step has been taken, as far as git shows that."""
    from dd_hooks.checks.files.tree import ABSENT
    from dd_hooks.state.git import GitError

    steps = [phrase["words"] for step in obligation.keys["before"] for phrase in step["phrases"]]
    if ["git", "push"] not in steps and ["git", "commit"] not in steps:
        return set()
    names = ("-z", "--name-only", "--relative", "--no-renames")
    try:
        committed = set(git.fields("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", *owed))
        committed.update(path for path, work in owed.items() if work["content"] == ABSENT)
        committed.difference_update(git.status(list(owed)).changed)
        if committed and ["git", "push"] in steps:
            committed -= set(git.fields("log", "-500", "--format=", *names, "HEAD", "--not", "--remotes"))
    except GitError:  # as when there is no commit yet
        return set()
    return committed & owed.keys()


def note_origin(finding: Finding, account: Account, planned: PlannedCall) -> None:
    """For another session's work alone, the agent is paused once, whatever the check's level."""
    check = finding.check
    debt = account.debt(check["memory"])
    inherited = []
    has_own_work = any(is_about(check, path) for path in planned.changed_between(0))
    for path, work in all_work(debt):
        if work["settled_by"] or work["whereabouts"] in ("replaced", "undone"):
            continue
        if work["written"] in account.stored.get("inherited", ()):
            inherited.append(path)
        else:
            has_own_work = True
    if inherited and has_own_work:
        finding.detail += f" An earlier session in this worktree left {some_of(sorted(inherited))}."
    elif inherited:
        finding.detail = finding.detail.replace(
            "You changed", "An earlier session in this worktree changed", 1
        )
        finding.is_known = debt["stopped_in"] is not None
        finding.is_debt = not finding.is_known
        if finding.level in STRICT:
            finding.level = "pause"
