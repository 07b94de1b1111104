"""One rule's figures."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Literal

from dd_hooks.audit.counts import CountedEvent, CountRow
from dd_hooks.audit.rules import AuditedRule
from dd_hooks.verdicts.verdict import METHOD, Outcome


@dataclass
class Period:
    """All four count conversations."""

    conversations: int = 0
    occasions: int = 0
    broken: int = 0
    stopped: int = 0


@dataclass
class AuditHit:
    ref: str
    conversation: str
    at: str
    person: str
    period: str  # before or since
    outcome: Outcome | Literal["excused"]
    before_written: bool
    matched: str
    is_breach: bool

    def as_json(self) -> dict[str, object]:
        return {name: value for name, value in asdict(self).items() if name != "is_breach"}


@dataclass
class CheckAudit:
    rule: AuditedRule
    rows: list[CountRow]  # one for each conversation
    hits: list[AuditHit]  # oldest first
    counts_only: int = 0  # conversations whose transcripts have gone
    undecided: int = 0  # conversations in which the check gave no answer somewhere

    @property
    def of_earlier_wording(self) -> int:
        return sum(row.wording != self.rule.wording for row in self.rows)

    @property
    def of_earlier_method(self) -> int:
        return sum(row.method != METHOD for row in self.rows)

    def excused_of_broken(self) -> tuple[int, int]:
        """How many of its breaches were excused, and how many it had with those."""
        events = [event for row in self.rows for event in row.events]
        excused = sum(map(self.rule.is_excused, events))
        return excused, excused + sum(map(self.rule.is_breach, events))

    def comparable(self) -> "CheckAudit":
        """Only the conversations that were counted in one way, so that their rates can be compared."""
        return replace(self, rows=[row for row in self.rows if row.is_current_for(self.rule)])

    def period(self, name: str, *, once_written: bool = False) -> Period:
        """A conversation during which the check went live is in both, with each period's own events."""

        def includes(at: str) -> bool:
            if once_written and self.rule.is_unwritten_at(at):
                return False
            return self.rule.period_at(at) == name

        return self._tally(includes)

    def total(self) -> Period:
        """Both periods as one, since the rule's line was written."""
        return self._tally(lambda at: not self.rule.is_unwritten_at(at))

    def weeks(self) -> dict[int, Period]:
        """By the ordinal of their Mondays, since the rule's line was written."""
        weeks: dict[int, Period] = defaultdict(Period)
        for row in self.rows:
            by_monday = defaultdict(list)
            for event in row.events:
                if event.at and not self.rule.is_unwritten_at(event.at):
                    by_monday[monday_of(event.at)].append(event)
            for monday, events in by_monday.items():
                self._add_conversation(weeks[monday], events)
        return dict(weeks)

    def _tally(self, includes: Callable[[str], bool]) -> Period:
        period = Period()
        for row in self.rows:
            events = [event for event in row.events if includes(event.at)]
            if events:
                self._add_conversation(period, events)
        return period

    def _add_conversation(self, period: Period, events: list[CountedEvent]) -> None:
        period.conversations += 1
        period.occasions += any(event.outcome for event in events)
        period.broken += any(map(self.rule.is_breach, events))
        period.stopped += any(event.outcome == "stopped" for event in events)

    def as_json(self) -> dict[str, object]:
        rule = self.rule
        return {
            "memory": rule.id,
            "title": rule.loaded.memory.title,
            "source": rule.source.model_dump() if rule.source else None,
            "before": asdict(self.period("before")),
            "since": None if rule.live_since is None else asdict(self.period("since")),
            "hits": [hit.as_json() for hit in self.hits],
            "excused": self.excused_of_broken()[0],
            "counts_only": {
                "conversations": self.counts_only,
                "earlier_wording": self.of_earlier_wording,
                "earlier_method": self.of_earlier_method,
            },
        }


@dataclass
class Audit:
    checks: list[CheckAudit]  # the most broken first
    conversations: int  # with those that are counts only
    counts_only: int
    faulty: list[str]  # the titles of the rules that are left out
    problems: list[str]  # with keeping the counts, or with reading history


def monday_of(time: str) -> int:
    day = date.fromisoformat(time[:10])
    return day.toordinal() - day.weekday()
