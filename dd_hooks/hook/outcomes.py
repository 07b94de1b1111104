"""What came of a check's pauses and reports, so that a person can tell whether it helps."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.finding import Finding
    from dd_hooks.state.log import EventLog, Outcome
    from dd_hooks.state.record import Record


def note_call_going_through(standing: list[Finding], record: Record, log: EventLog) -> None:
    for finding in {each.check["memory"]: each for each in standing}.values():
        if record.close_pause(finding.check["memory"]):
            log.add(
                "overridden",
                memory=finding.check["memory"],
                **({"path": finding.path} if finding.path else {}),
            )


def note_turn_ending(standing: list[Finding], owed: set[str], record: Record, log: EventLog) -> None:
    """`owed` has the memories whose debts are open."""
    for memory in record.open_pauses:
        log.add("heeded", memory=memory)
    unfixed = {(finding.check["memory"], finding.path) for finding in standing}
    for (memory, path), is_waived in record.open_reports.items():
        outcome: Outcome = "waived" if is_waived else "fixed"
        if (memory, path) in unfixed or memory in owed:
            outcome = "unfixed"
        log.add(outcome, memory=memory, **({"path": path} if path else {}))
