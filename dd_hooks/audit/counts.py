"""What is counted of a conversation. It has no text, and so it may outlast the transcript."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from dd_hooks.audit.witness import Seen
from dd_hooks.history.reading import History
from dd_hooks.history.steps import Step
from dd_hooks.state.folder import Folder

FILE_NAME = "audit-counts"
_DAYS_UNUSED = 365  # after which the counts of a check that has been changed or removed are dropped


class CountedEvent(NamedTuple):
    at: str
    ref: str
    outcome: str  # kept, broken or stopped; empty where it only shows that the conversation was going on


Counts = dict[str, list[CountedEvent]]  # of one check, by conversation


def signs_of_life(steps: list[Step]) -> list[CountedEvent]:
    """The first and the last event of each day."""
    times = sorted(step.row.at for step in steps if step.counts and step.row.role)
    firsts, lasts = {at[:10]: at for at in reversed(times)}, {at[:10]: at for at in times}
    return [CountedEvent(at, "", "") for at in sorted({*firsts.values(), *lasts.values()})]


def moments_of(seen: Iterable[Seen]) -> list[CountedEvent]:
    return [
        CountedEvent(each.record.at, each.record.ref, each.outcome)
        for each in seen
        if each.outcome != "unsure"
    ]


def keep_and_recall(folder: Folder, history: History, fresh: dict[str, Counts]) -> dict[str, Counts]:
    """Saves this machine's own, and gives those whose transcripts have gone: both by a check's definition."""
    if history.sources.given:
        return {}
    earliest = history.sources.earliest()
    whole = {each.id for each in history.conversations if history.is_own(each) and each.first >= earliest}
    with folder.lock(f"{FILE_NAME}.lock", 30):
        stored, now = folder.load(FILE_NAME) or {}, time.time()
        stored = {
            name: each
            for name, each in stored.items()
            if each[0] > now - _DAYS_UNUSED * 86_400 or name in fresh
        }
        for definition, counts in fresh.items():
            _, kept = stored.get(definition, (0, {}))
            kept.update({name: list(map(tuple, counts[name])) for name in whole & counts.keys()})
            stored[definition] = (now, kept)
        folder.save(FILE_NAME, stored)
    present = {each.id for each in history.conversations}
    return {each: _gone(stored[each][1], present, fresh[each], earliest) for each in fresh}


def _gone(
    kept: dict[str, list[tuple[str, str, str]]], present: set[str], fresh: Counts, earliest: str
) -> Counts:
    # Once the original has gone, a fork answers for what it copied.
    counted = {moment.ref for moments in fresh.values() for moment in moments} - {""}
    gone = {}
    for name in sorted(kept.keys() - present):
        moments = [CountedEvent(*each) for each in kept[name]]
        if moments := [each for each in moments if each.at >= earliest and each.ref not in counted]:
            gone[name] = moments
            counted |= {each.ref for each in moments} - {""}
    return gone
