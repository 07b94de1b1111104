"""The violations that an agent's changes left in one file, and who hears of them."""

from __future__ import annotations

from dd_hooks.engine.blame import blamed
from dd_hooks.engine.render import file_report
from dd_hooks.hook.delivery import limit, measure
from dd_hooks.hook.reports import Report, attempt, may_hear
from dd_hooks.state.native import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.blame import Change
    from dd_hooks.engine.compiled import Check, Rule
    from dd_hooks.engine.violations import Violation
    from dd_hooks.hook.visit import Visit
    from dd_hooks.state.index import Index

    Finding = tuple[Rule, Check, Violation]


class FileFindings:
    def __init__(self, visit: Visit, root: str, path: str) -> None:
        self._visit, self._path, self._subject = visit, path, digest(root, path)
        self.found: list[Finding] = []

    def judge(
        self, index: Index, changes: list[Change], current: str | None, *, only_at_once: bool
    ) -> FileFindings:
        for rule, check in index.file_checks(self._path):
            if check["at_once"] or not only_at_once:
                blame = attempt(self._visit, rule, self._path, lambda: blamed(check, changes, current))  # noqa: B023
                self.found += [(rule, check, violation) for violation in blame]
        return self

    def untold(self) -> list[Finding]:
        """At the end of a turn: the findings that no report has listed."""
        told: dict[tuple[str, str], int] = {}
        spare: dict[str, int] = {}  # per check, lines that were reported and are no longer there
        for key in {self._key(rule) for rule, _, _ in self.found}:
            for line in self._visit.record["told"].get(key, ()):
                told[key, line] = told.get((key, line), 0) + 1
                spare[key] = spare.get(key, 0) + 1
        rest = []
        for finding in self.found:
            key, line = self._mark(finding)
            if told.get((key, line)):
                told[key, line] -= 1
                spare[key] -= 1
            else:
                rest.append(finding)
        untold = []
        for finding in rest:
            key = self._key(finding[0])
            if finding[1]["at_once"] and spare.get(key):  # reported when it was made, and reworded since
                spare[key] -= 1
            else:
                untold.append(finding)
        return untold

    def report(self, findings: list[Finding]) -> list[Report]:
        """One report; or none, if there is nothing to say or the agent has heard enough of this file."""
        if not findings:
            return []
        if not may_hear(self._visit, self._subject):
            self.tell_person(findings, "not sent, as the agent has heard of this file twice")
            return []
        places = [(violation.number, check["say"]) for _, check, violation in findings]
        rules = list({rule["id"]: rule for rule, _, _ in findings}.values())
        report = Report(
            file_report(self._path, places, limit(self._visit) // 2, measure(self._visit)),
            self._subject,
            rules,
            self._path,
        )
        report.told = [self._mark(finding) for finding in findings]
        return [report]

    def tell_person(self, findings: list[Finding], why: str) -> None:
        by_check: dict[str, list[Finding]] = {}
        for finding in findings:
            by_check.setdefault(finding[0]["id"], []).append(finding)
        for group in by_check.values():
            numbers = ", ".join(dict.fromkeys(str(violation.number) for _, _, violation in group[:10]))
            line = f"{why}: {self._path}:{numbers}{', …' * (len(group) > 10)}: {group[0][1]['say']}"
            self._visit.notices.once(line, "".join(part for finding in group for part in self._mark(finding)))

    def _key(self, rule: Rule) -> str:
        return f"{self._subject}:{rule['id']}"

    def _mark(self, finding: Finding) -> tuple[str, str]:
        return self._key(finding[0]), digest(finding[2].line[:1000])
