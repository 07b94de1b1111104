"""`if_touched`: files that a call must not name, and a search must not print."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Enforcement


def usual_level(event: str) -> Enforcement:
    """A read cannot be taken back, and a paused agent may repeat its call. So the person decides."""
    return "ask" if event == "read" else "pause"
