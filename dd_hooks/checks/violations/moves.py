"""Code that is moved from one file to another keeps its old violations."""

from __future__ import annotations

from dd_hooks.checks.form import forms_of
from dd_hooks.checks.searching.patterns import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.checks.files.change import ChangedFile, FileChange
    from dd_hooks.checks.finding import Finding
    from dd_hooks.engine.compiled import Check


def without_moved(
    findings: list[Finding], covered: dict[str, list[ChangedFile]], is_late: Callable[[], bool]
) -> list[Finding]:
    """Across files, only an identical whole line pairs. `covered` has the files of each memory's check."""
    with_findings: dict[str, set[str]] = {}
    for finding in findings:
        with_findings.setdefault(finding.check["memory"], set()).add(finding.path)
    spare: dict[str, dict[str, int]] = {}
    kept = []
    for finding in findings:
        memory = finding.check["memory"]
        if memory not in spare:
            spare[memory] = _taken_out(finding.check, covered.get(memory, []), with_findings[memory], is_late)
        if spare[memory].get(finding.text, 0) > 0:
            spare[memory][finding.text] -= 1
        else:
            kept.append(finding)
    return kept


def _taken_out(
    check: Check, files: list[ChangedFile], with_findings: set[str], is_late: Callable[[], bool]
) -> dict[str, int]:
    """How often each violating line has been removed, less how often it has been put back elsewhere."""
    if len(files) < 2:
        return {}
    removed = {file: _count(check, file, [each.before for each in _own(file)], is_late) for file in files}
    if not any(removed.values()):
        return {}
    total: dict[str, int] = {}
    for file, balance in removed.items():
        if balance is None or (not balance and file.path in with_findings):
            continue
        added = _count(check, file, [each.after for each in _own(file)], is_late)
        if added is None:
            continue
        for line, count in added.items():
            balance[line] = balance.get(line, 0) - count
        unspent = sum(balance.values())  # a line that was only reworded has its counterpart here
        for line, count in balance.items():
            if count > 0:
                total[line] = total.get(line, 0) + max(0, min(count, unspent))
                unspent -= count
            elif file.path not in with_findings:
                total[line] = total.get(line, 0) + count
    return total


def _own(file: ChangedFile) -> list[FileChange]:
    return [change for change in file.changes if not change.from_git]


def _count(
    check: Check, file: ChangedFile, texts: list[str | None], is_late: Callable[[], bool]
) -> dict[str, int] | None:
    """How often each violating line is in these versions; None if that cannot be told."""
    counts: dict[str, int] = {}
    for text in filter(None, texts):
        if is_late():
            return None
        try:
            lines = [line for form in forms_of(check) for line in form.violating_lines(text, file.path)]
        except Undecided:
            return None
        for line in lines:
            counts[line] = counts.get(line, 0) + 1
    return counts
