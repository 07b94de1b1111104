"""Code that is moved from one file to another keeps its old violations."""

from __future__ import annotations

from dd_hooks.checks.form import forms_of
from dd_hooks.checks.patterns import Undecided
from dd_hooks.engine.keys import covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.finding import Finding
    from dd_hooks.engine.compiled import Check


def without_moved(findings: list[Finding], files: list[ChangedFile]) -> list[Finding]:
    """Across files, only an identical whole line pairs."""
    if len(files) < 2:
        return findings
    spare: dict[str, dict[str, int]] = {}
    kept = []
    for finding in findings:
        memory = finding.check["memory"]
        if memory not in spare:
            with_findings = {each.path for each in findings if each.check["memory"] == memory}
            spare[memory] = _taken_out(finding.check, files, with_findings)
        if spare[memory].get(finding.text, 0) > 0:
            spare[memory][finding.text] -= 1
        else:
            kept.append(finding)
    return kept


def _taken_out(check: Check, files: list[ChangedFile], with_findings: set[str]) -> dict[str, int]:
    """How often each violating line has been removed, less how often it has been put back elsewhere."""
    total: dict[str, int] = {}
    for file in files:
        try:
            balance = _balance(check, file) if covers(check, file.path) else {}
        except Undecided:
            continue
        unspent = sum(balance.values())  # a line that was only reworded has its counterpart here
        for line, count in balance.items():
            if count > 0:
                total[line] = total.get(line, 0) + max(0, min(count, unspent))
                unspent -= count
            elif file.path not in with_findings:
                total[line] = total.get(line, 0) + count
    return total


def _balance(check: Check, file: ChangedFile) -> dict[str, int]:
    balance: dict[str, int] = {}
    for change in file.changes:
        if change.from_git:
            continue
        for text, weight in ((change.before, 1), (change.after, -1)):
            if not text:
                continue
            for form in forms_of(check):
                for line in form.violating_lines(text, file.path):
                    balance[line] = balance.get(line, 0) + weight
    return balance
