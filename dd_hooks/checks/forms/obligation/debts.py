"""What a session owes to one obligation in one worktree."""

from __future__ import annotations

from dd_hooks.checks.forms.obligation.work import is_open

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import NotRequired, TypedDict

    from dd_hooks.checks.finding import Finding
    from dd_hooks.checks.forms.obligation.work import Work

    class Aim(TypedDict):
        """What a run's folder and arguments pick."""

        folder: str
        paths: list[str]
        names: list[str]  # of tests

    class KnownFailure(TypedDict):
        work: set[int]  # what was here then
        aim: Aim
        # What it named as failed, and no run has passed since. A package counts as a file.
        files: list[str]
        tests: list[str]

    class Debt(TypedDict):
        work: dict[str, list[Work]]  # by path, oldest first
        counterparts: dict[str, str]  # how the files of `unless_changed` were before the agent changed them
        latest_run: int  # when the run that decides began
        failure: str | None  # what that run printed, if it failed
        stopped_in: int | None  # the turn in which a call was stopped or reported for it, as it stands
        was_overruled: bool  # and such a call went ahead
        was_reported: bool  # at the end of a turn
        was_left: bool  # the person has heard so
        known_failure: NotRequired[KnownFailure]
        shortfall: NotRequired[str]  # why the latest run, which did not fail, settled nothing; a sentence
        staged: NotRequired[list[str]]  # in a simulation: what the next commit would hold
        refusals: NotRequired[int]  # under `deny`, since it was opened or the agent last tried to settle it


RAN_NO_TESTS = "The latest run ran no tests."
IN_ANOTHER_PACKAGE = "A run in another package does not cover the change."


def new_debt() -> Debt:
    return {
        "work": {},
        "counterparts": {},
        "latest_run": 0,
        "failure": None,
        "stopped_in": None,
        "was_overruled": False,
        "was_reported": False,
        "was_left": False,
    }


def renew(debt: Debt) -> None:
    """Nobody has heard of it as it now stands."""
    debt.pop("shortfall", None)
    debt["stopped_in"] = None
    debt["was_overruled"] = debt["was_reported"] = debt["was_left"] = False


def note_refusal(debt: Debt) -> None:
    debt["refusals"] = debt.get("refusals", 0) + 1


def forget_refusals(debt: Debt) -> None:
    debt.pop("refusals", None)


def is_closed(debt: Debt) -> bool:
    return not any(map(is_open, work_here(debt)))


def all_work(debt: Debt) -> Iterator[tuple[str, Work]]:
    return ((path, work) for path, versions in debt["work"].items() for work in versions)


def work_here(debt: Debt) -> list[Work]:
    return [work for _, work in all_work(debt) if work["whereabouts"] == "here"]


def standing_failure(debt: Debt) -> KnownFailure | None:
    """Return the failure of the work as it is now. An edit may have mended it."""
    failure = debt.get("known_failure")
    if failure and failure["work"] == {work["written"] for work in work_here(debt)}:
        return failure
    return None


def with_shortfall(finding: Finding, debt: Debt) -> Finding:
    """An agent that has just run the step must hear why that was not enough."""
    finding.detail = f"{finding.detail} {debt.get('shortfall', '')}".strip()
    return finding


def note_run(debt: Debt, started: int, seen: list[Work], failure: str | None) -> None:
    """The latest run decides, for the work that it saw. One that saw none says nothing of it."""
    if not seen or started < debt["latest_run"]:
        return
    debt["latest_run"], debt["failure"] = started, failure
    debt.pop("known_failure", None)
    debt.pop("shortfall", None)
    for work in seen:
        work["settled_by"] = "run" if failure is None else ""
    if failure is not None:
        renew(debt)


def settle_copies(settled: list[Work], elsewhere: list[Debt]) -> None:
    """Work that was merged from another worktree is on that one's account too."""
    versions = {work["written"] for work in settled}
    for debt in elsewhere:
        for _, work in all_work(debt):
            if work["written"] in versions:
                work["settled_by"] = "run"


def note_counterpart(debt: Debt, path: str, base: str) -> None:
    """The agent has changed a file of `unless_changed`, whose fingerprint was `base`."""
    forget_refusals(debt)
    debt["counterparts"].setdefault(path, base)
    for _, work in all_work(debt):  # it may have been taken back
        if work["settled_by"] == "counterpart":
            work["settled_by"] = ""


def settle_by_counterpart(debt: Debt) -> None:
    for work in filter(is_open, work_here(debt)):
        work["settled_by"] = "counterpart"
