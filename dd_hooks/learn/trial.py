"""A draft's trial: what it would have done, and whether it would have come in time."""

from collections import Counter
from dataclasses import dataclass

from dd_hooks.engine.text import counted, one_line
from dd_hooks.history.reading import History
from dd_hooks.history.records import Record
from dd_hooks.learn.pages import Block
from dd_hooks.memory.learned import TrialCounts, trial_text
from dd_hooks.simulate.replay import Hit

_OF_A_CHECK = ("paused", "reported", "watched")
_WORDS = {
    "paused": "would stop",
    "reported": "would report",
    "watched": "would count",
    "delivered": "would advise",
}
_TURNS_BACK = 3  # a complaint often comes only once CI has run
_SAMPLE, _ALL = 15, 10**9


@dataclass
class Trial:
    conversations: int
    hits: list[Hit]
    written: str  # when the rule's line was
    timing: dict[str, Hit | None]  # for each cited moment, the hit that comes in time for it

    @property
    def counts(self) -> TrialCounts:
        found = [hit for hit in self.hits if hit.what in _OF_A_CHECK]
        breaches = [hit for hit in found if hit.at >= self.written]
        return TrialCounts(
            conversations=self.conversations,
            breaches=len(breaches),
            breached_in=len({hit.conversation for hit in breaches}),
            before_written=len(found) - len(breaches),
            interruptions=sum(hit.what != "watched" for hit in found),
            delivered_in=len({hit.conversation for hit in self.hits if hit.what == "delivered"}),
            cites_in_time=sum(map(bool, self.timing.values())),
        )

    def summary(self) -> Block:
        lines = [trial_text(self.counts)]
        for ref, hit in self.timing.items():
            lines.append(
                f"Cited {ref}: "
                + (
                    f"in time, at {hit.ref} ({hit.action[:60]})."
                    if hit
                    else f"the rule is silent in the {_TURNS_BACK} turns up to it."
                )
            )
        if timeouts := sum(hit.what == "timeout" for hit in self.hits):
            lines.append(f"Its pattern ran out of time {counted(timeouts, 'time')}: simplify it.")
        return lines

    def listing(self, *, everything: bool) -> list[Block]:
        hits = sorted((hit for hit in self.hits if hit.what in _WORDS), key=lambda hit: hit.at)
        if not hits:
            return []
        people = Counter(hit.person or "unknown" for hit in hits).most_common(8)
        heading = (
            f"{counted(len(hits), 'hit')}, {hits[0].at[:10]} to {hits[-1].at[:10]}, in conversations of "
        )
        heading += one_line(", ".join(f"{name} ({count})" for name, count in people), 400) + "."
        if len(hits) > _SAMPLE and not everything:
            heading += f" Here are {_SAMPLE}, spread evenly over that time; all_hits=true lists them all."
            hits = [hits[at * (len(hits) - 1) // (_SAMPLE - 1)] for at in range(_SAMPLE)]
        return [[heading], *map(self._hit_lines, hits)]

    def _hit_lines(self, hit: Hit) -> Block:
        notes = ["before the rule was written"] * (hit.at < self.written) + ["really refused"] * hit.refused
        notes += ["early, as the file is opened"] * hit.early
        what = _WORDS[hit.what] + (f" ({', '.join(notes)})" if notes else "")
        heading = f"{hit.ref}  {hit.at[:10]}  #{hit.conversation[-6:]}  {what}: {hit.action}"
        return [one_line(heading, 300), *([f"    {one_line(hit.matched, 200)}"] if hit.matched else [])]


def hit_in_time(cited: Record, hits: list[Hit], history: History) -> Hit | None:
    """Advice must come before it. A check must speak by the end of its turn, and not long before."""
    records = history.around(cited.ref, _ALL, _ALL)
    places = {record.ref: at for at, record in enumerate(records)}
    place, prompts = places[cited.ref], [at for at, each in enumerate(records) if each.role == "person"]
    turn = range(
        min([at for at in prompts if at < place][-_TURNS_BACK:], default=0),
        min((at for at in prompts if at >= place), default=len(records)),
    )
    earlier = range(place if cited.role == "person" else place + 1)
    in_time = [
        hit for hit in hits if places.get(hit.ref, -1) in (earlier if hit.what == "delivered" else turn)
    ]
    return min(in_time, key=lambda hit: abs(places[hit.ref] - place), default=None)
