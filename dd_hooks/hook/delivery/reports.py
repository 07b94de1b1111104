"""From findings to reports: what the agent hears, and what goes to the person instead."""

from __future__ import annotations

from dd_hooks.engine.native import digest
from dd_hooks.engine.render import file_report, summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.checks.finding import Finding
    from dd_hooks.engine.render import Measure
    from dd_hooks.hook.delivery.notices import Notices
    from dd_hooks.state.record import AgentRecord

_MOST_LINES_NAMED = 10


class Report:
    def __init__(self, text: str, subject: str, findings: list[Finding]) -> None:
        """`subject` is what the cap counts; empty for a report outside the cap."""
        self.text, self.subject, self.findings, self.path = text, subject, findings, findings[0].path
        self.memories = list(dict.fromkeys(finding.check["memory"] for finding in findings))
        self.can_be_mended = findings[0].can_be_mended
        self.told: list[tuple[str, str]] = []


class Reporter:
    """For the findings of one worktree."""

    def __init__(
        self,
        record: AgentRecord,
        notices: Notices,
        root: str,
        room: int,
        measure: Measure,
        watch: Callable[[list[Finding]], None],
    ) -> None:
        """`watch` gets the findings of which the agent is told nothing."""
        self._watch = watch
        self._record, self._notices, self._root = record, notices, root
        self._room, self._measure = room, measure

    def reports(self, findings: list[Finding], *, holds_turn: bool = False) -> list[Report]:
        """One for each call and file, unless the agent has heard enough of it.

        A firm check is outside that cap, except where its report would keep a turn from ending.
        """
        by_path: dict[str, list[Finding]] = {}
        on_calls = []
        self._watch([finding for finding in findings if finding.level == "watch"])
        for finding in findings:
            if finding.level == "watch":
                self._record.note_told(*self._mark(finding))
            elif finding.line:
                by_path.setdefault(finding.path, []).append(finding)
            elif report := self._on_call(finding):
                on_calls.append(report)
        reports: list[Report | None] = [*self._within_room(on_calls)]
        reports += [self._on_file(path, group, holds_turn) for path, group in by_path.items()]
        return list(filter(None, reports))

    def untold(self, findings: list[Finding]) -> list[Finding]:
        """At the end of a turn: the findings that no report has listed."""
        told = {key: list(self._record.lines_told(key)) for key in set(map(self._key, findings))}
        rest = []
        for finding in findings:
            key, line = self._mark(finding)
            if line in told[key]:
                told[key].remove(line)
            else:
                rest.append(finding)
        untold = []
        for finding in rest:
            gone = told[self._key(finding)]
            if finding.check["is_immediate"] and gone:  # reported when it was made, and reworded since
                gone.pop()
            else:
                untold.append(finding)
        return untold

    def follow_rename(self, old_path: str, new_path: str, memory: str) -> None:
        """What the agent has heard of a file, it has heard under any name."""
        self._record.move_told(self._key_of(old_path, memory), self._key_of(new_path, memory))

    def tell_person(self, findings: list[Finding], why: str) -> None:
        groups: dict[str, list[Finding]] = {}
        for finding in findings:
            if finding.level != "watch":
                groups.setdefault(self._key(finding), []).append(finding)
        for group in groups.values():
            numbers = list(dict.fromkeys(str(finding.line) for finding in group[:_MOST_LINES_NAMED]))
            if len(group) > _MOST_LINES_NAMED:
                numbers.append("…")
            line = f"{why}: {group[0].path}:{', '.join(numbers)}: {group[0].check['say']}"
            self._notices.once(line, "".join(part for finding in group for part in self._mark(finding)))

    def tell_of_waivers(self, findings: list[Finding]) -> None:
        for each in findings:
            self._notices.once(f'the agent waived "{each.check["title"]}" at {each.place}: {each.text[:200]}')

    def _within_room(self, reports: list[Report]) -> list[Report]:
        """Too many become one, so that none is left to stop the call again."""
        if len(reports) < 2 or sum(self._measure(report.text) + 1 for report in reports) <= self._room:
            return reports
        findings = [report.findings[0] for report in reports]
        entries = [(each.place, each.check["say"], each.brief or each.place) for each in findings]
        return [Report(summary(entries, self._room, self._measure), "", findings)]

    def _on_call(self, finding: Finding) -> Report | None:
        subject = digest(finding.check["memory"], *finding.text.split())
        text = finding.report
        if finding.is_firm or finding.is_debt:
            return Report(text, "", [finding])
        if self._record.may_hear(subject):
            return Report(text, subject, [finding])
        self._notices.once(
            f"not sent, as the agent has heard it twice: {text.removeprefix('[CHECK] ')}", subject
        )
        return None

    def _on_file(self, path: str, findings: list[Finding], holds_turn: bool) -> Report | None:
        capped = [finding for finding in findings if holds_turn or not finding.is_firm]
        subject = digest(self._root, path) if capped else ""
        if capped and not self._record.may_hear(subject):
            self.tell_person(capped, "not sent, as the agent has heard of this file twice")
            findings = [] if holds_turn else [finding for finding in findings if finding.is_firm]
        if not findings:
            return None
        places = [(finding.line, _words(finding)) for finding in findings]
        report = Report(file_report(path, places, self._room, self._measure), subject, findings)
        report.told = [self._mark(finding) for finding in findings if not finding.is_waiver]
        return report

    def _key(self, finding: Finding) -> str:
        return self._key_of(finding.path, finding.check["memory"])

    def _key_of(self, path: str, memory: str) -> str:
        return f"{self._root}/{path}:{memory}"

    def _mark(self, finding: Finding) -> tuple[str, str]:
        return self._key(finding), digest(finding.text[:1000])


def _words(finding: Finding) -> str:
    return f"This adds a waiver of: {finding.check['say']}" if finding.is_waiver else finding.check["say"]
