"""A proposal from an agent that follows the printed brief, or from a person, through `add`."""

import platform
from collections.abc import Mapping
from datetime import date

from dd_hooks.capture import Captured
from dd_hooks.engine.native import digest
from dd_hooks.learn.moments import history_with
from dd_hooks.learn.workbench import FileLine, Workbench
from dd_hooks.memory.format.schema import Actor, Fields
from dd_hooks.memory.store import Store
from dd_hooks.state.sources import Source


def _todays_run(store: Store) -> str:
    """Adding again on a topic replaces this clone's proposal of today, and never a teammate's."""
    return "add-" + digest(platform.node(), store.root, str(date.today()))[:8]


def add_learned(
    store: Store,
    given: Fields,
    cites: list[str],
    source: FileLine | None,
    env: Mapping[str, str],
    by: Actor,
    home: Source,
) -> Captured:
    """It is tried on the history that has its citations."""
    with history_with(store.project, cites, env) as history:
        bench = Workbench(store, history, env, _todays_run(store))
        proposed = bench.propose(bench.drafted(given, by, home), cites, source)
    return Captured(proposed.outcome, proposed.warnings)
