"""A session ends. If it was cleared, its successor will have another id."""

from __future__ import annotations

from dd_hooks.hook.event import Answer
from dd_hooks.hook.recovery import hand_over
from dd_hooks.state.copies import FOLDER
from dd_hooks.state.history import Histories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.visit import Visit


def handle(visit: Visit) -> Answer:
    if visit.event.source == "clear":
        hand_over(visit)
    session = visit.agent.folder.parent
    for agent in session.names():
        if FOLDER in (session / agent).names():
            Histories(session / agent).drop_spare_copies()
    return Answer()
