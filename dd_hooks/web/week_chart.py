"""The bars of one check's chart."""

from dataclasses import dataclass
from datetime import date

from dd_hooks.audit.results import CheckAudit, Period, monday_of

MOST_WEEKS = 26


@dataclass
class WeekChart:
    weeks: list[tuple[date, Period]]  # by their Mondays, with the quiet ones
    live_at: float | None  # in weeks from the first Monday
    is_cut: bool

    @property
    def peak(self) -> int:
        return max(period.occasions for _, period in self.weeks)


def week_chart(check: CheckAudit) -> WeekChart | None:
    """None if there was no occasion to draw."""
    periods = check.weeks()
    last = max(periods, default=0)
    first = max(min(periods, default=0), last - 7 * (MOST_WEEKS - 1))
    if not any(period.occasions for monday, period in periods.items() if monday >= first):
        return None
    weeks = [(date.fromordinal(day), periods.get(day, Period())) for day in range(first, last + 1, 7)]
    live, live_at = check.rule.live_since, None
    if live and first <= monday_of(live) <= last:
        live_at = (date.fromisoformat(live[:10]).toordinal() - first + 0.5) / 7
    return WeekChart(weeks, live_at, is_cut=min(periods) < first)
