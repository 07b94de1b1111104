"""Rules that are broader than the team means."""

from collections.abc import Iterator

from dd_hooks.health.diagnostic import Diagnostic
from dd_hooks.memory.excuses import excuses_of
from dd_hooks.memory.learned import tried_as
from dd_hooks.memory.loading import MemoryFile

_FEWEST_BREACHES = 3


def mostly_excused(live: list[MemoryFile]) -> Iterator[Diagnostic]:
    """Only what was excused under a check as it now stands counts. No history is read."""
    for loaded in live:
        excuses = [each for each in excuses_of(loaded.memory) if each.tried_as == tried_as(loaded.memory)]
        breaches = max((excuse.among for excuse in excuses), default=0)
        if breaches >= _FEWEST_BREACHES and len(excuses) > breaches / 2:
            problem = f"{len(excuses)} of its {max(breaches, len(excuses))} breaches were excused"
            remedy = "narrow it so that it spares those; `dd-hooks learn` proposes how"
            yield Diagnostic.about(loaded, "mostly_excused", "check", "", problem, remedy, "note")
