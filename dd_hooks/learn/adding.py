"""A proposal from an agent that follows the printed brief, or from a person, through `add`."""

from collections.abc import Mapping

from dd_hooks.capture import Captured
from dd_hooks.history.reading import read_history
from dd_hooks.learn.moments import likely_sources
from dd_hooks.learn.workbench import Line, Workbench
from dd_hooks.memory.format.schema import Actor, Fields
from dd_hooks.memory.store import Store
from dd_hooks.state.sources import Source

_RUN = "add"  # all count as one run, so that adding again on a topic replaces the waiting one


def add_learned(
    store: Store,
    given: Fields,
    cites: list[str],
    source: Line | None,
    env: Mapping[str, str],
    by: Actor,
    home: Source,
) -> Captured:
    """It is tried on the history that has its citations."""
    choices = likely_sources(store.project)
    while True:
        with read_history(store.project, choices.pop(0), env) as history:
            if choices and not (history.conversations and all(map(history.get, cites))):
                continue
            bench = Workbench(store, history, env, _RUN)
            proposed = bench.propose(bench.drafted(given, by, home), cites, source)
            return Captured(proposed.outcome, proposed.warnings)
