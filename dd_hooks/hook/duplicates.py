"""Answering an event once, when dd-hooks is registered twice: say as a plugin, and by `init`."""

from __future__ import annotations

from dd_hooks.engine.native import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hosts.event import Event
    from dd_hooks.state.folder import Folder
    from dd_hooks.state.record import AgentRecord


def already_answered(event: Event, record: AgentRecord, session: Folder) -> bool:
    registrations = session / "registrations"
    known = registrations.names()
    if event.scope not in known:
        try:
            registrations.claim(event.scope)
        except OSError:
            return False
    if known == [event.scope] and event.moment != "start":
        return False
    return not record.is_first_to_see(
        digest(event.name, event.source, event.prompt, event.call.id), event.scope
    )
