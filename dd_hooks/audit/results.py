"""One check's figures."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import date

from dd_hooks.audit.counts import CountedEvent, Counts
from dd_hooks.audit.rules import AuditedRule
from dd_hooks.audit.witness import Outcome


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
    outcome: Outcome
    before_written: bool
    matched: str

    @property
    def is_breach(self) -> bool:
        return self.outcome == "broken" and not self.before_written


@dataclass
class CheckAudit:
    rule: AuditedRule
    counts: Counts
    hits: list[AuditHit]  # oldest first
    counts_only: int = 0  # conversations whose transcripts have gone
    undecided: int = 0  # conversations in which the check gave no answer somewhere

    def period(self, name: str, *, once_written: bool = False) -> Period:
        """A conversation during which the check went live is in both, with each period's own events."""
        rule = self.rule
        return self._tally(
            lambda at: (
                rule.is_live_at(at) == (name == "since") and not (once_written and rule.is_unwritten_at(at))
            )
        )

    def total(self) -> Period:
        """Since its line was written."""
        return self._tally(lambda at: not self.rule.is_unwritten_at(at))

    def weeks(self) -> dict[int, Period]:
        """By the ordinal of their Mondays, since its line was written."""
        by_week: dict[int, Counts] = defaultdict(lambda: defaultdict(list))
        for name, moments in self.counts.items():
            for moment in moments:
                if moment.at and not self.rule.is_unwritten_at(moment.at):
                    by_week[monday_of(moment.at)][name].append(moment)
        return {monday: self._counted(list(counts.values())) for monday, counts in by_week.items()}

    def _tally(self, includes: Callable[[str], bool]) -> Period:
        return self._counted(
            [[each for each in moments if includes(each.at)] for moments in self.counts.values()]
        )

    def _counted(self, conversations: list[list[CountedEvent]]) -> Period:
        period, has_occasions = Period(), self.rule.has_occasions
        for moments in filter(None, conversations):
            period.conversations += 1
            period.occasions += not has_occasions or any(each.outcome for each in moments)
            period.broken += any(
                each.outcome == "broken" and not self.rule.is_unwritten_at(each.at) for each in moments
            )
            period.stopped += any(each.outcome == "stopped" for each in moments)
        return period

    def as_json(self) -> dict[str, object]:
        rule = self.rule
        return {
            "memory": rule.id,
            "title": rule.loaded.memory.title,
            "source": rule.source.model_dump() if rule.source else None,
            "before": asdict(self.period("before")),
            "since": None if rule.live_since is None else asdict(self.period("since")),
            "hits": list(map(asdict, self.hits)),
        }


@dataclass
class Audit:
    checks: list[CheckAudit]  # the most broken first
    conversations: int  # with those that are counts only
    counts_only: int
    problems: list[str]


def monday_of(time: str) -> int:
    day = date.fromisoformat(time[:10])
    return day.toordinal() - day.weekday()
