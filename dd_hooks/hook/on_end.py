"""A session has been cleared, and its successor will have another id."""

from __future__ import annotations

from dd_hooks.hook.event import Answer
from dd_hooks.hook.recovery import hand_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.visit import Visit


def handle(visit: Visit) -> Answer:
    if visit.event.source == "clear":
        hand_over(visit)
    return Answer()
