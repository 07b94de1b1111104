"""Answering an event once, when dd-hooks is registered twice: say as a plugin, and by `init`."""

from __future__ import annotations

import time

from dd_hooks.state.native import digest
from dd_hooks.state.record import session_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.visit import Visit

_MOST_REMEMBERED = 64
_SECONDS_APART = 20  # a host runs the hooks of one event together


def already_answered(visit: Visit) -> bool:
    """Each registration counts how often it has had this very event; whichever is ahead answers."""
    event, registrations = visit.event, session_folder(visit.project, visit.event.session) / "registrations"
    known = registrations.names()
    if event.scope not in known:
        try:
            registrations.claim(event.scope)
        except OSError:
            return False
    if known == [event.scope] and event.moment != "start":
        return False
    seen = visit.record["seen"]
    key = digest(event.name, event.source, event.prompt, event.call.id)
    last_seen, counts = seen.pop(key, (0.0, {}))
    counts = counts if time.time() - last_seen < _SECONDS_APART else {}
    seen[key] = (time.time(), counts)
    if len(seen) > _MOST_REMEMBERED:
        del seen[next(iter(seen))]
    lead = max(counts.values(), default=0)
    # One that is more than a step behind was not running then.
    counts[event.scope] = max(counts.get(event.scope, 0) + 1, lead)
    return counts[event.scope] <= lead
