"""Which SDD change an agent is working on, and reminding it once its context has been emptied."""

from __future__ import annotations

from dd_hooks.state.native import dumps
from dd_hooks.state.record import session_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.visit import Visit

_CHANGE = "change"
_MARK = "SDD change: "  # how the first line of our tools' answers ends


def note_change(visit: Visit) -> None:
    """Saving chooses the change. Looking one up does so only for an agent that has none."""
    call = visit.event.call
    first_line = dumps(call.result)[:1000].partition("\\n")[0]
    escaped = first_line.rpartition(_MARK)[2].partition('"')[0] if _MARK in first_line else ""
    change = escaped.encode().decode("unicode_escape", "replace")
    if (
        not change
        or call.failed
        or not (call.tool.endswith(("mem_save", "mem_update")) or not visit.record["change"])
    ):
        return
    visit.record["change"] = change
    try:
        # An orchestrator leaves the saving to its subagents, and a cleared session to its predecessor.
        for folder in (session_folder(visit.project, visit.event.session), visit.project.shared_state):
            folder.save(_CHANGE, change)
    except OSError as error:
        visit.agent.failure = error


def _current(visit: Visit) -> str:
    of_session = session_folder(visit.project, visit.event.session).load(_CHANGE)
    return str((visit.event.agent and visit.record["change"]) or of_session or "")


def hand_over(visit: Visit) -> None:
    """Another session may have saved more recently, or this one may have had no change at all."""
    try:
        visit.project.shared_state.save(_CHANGE, _current(visit))
    except OSError as error:
        visit.agent.failure = error


def reminder(visit: Visit) -> str:
    change = _current(visit)
    if not change and visit.event.source == "clear" and (change := visit.project.shared_state.load(_CHANGE)):
        visit.record["change"] = change
        session_folder(visit.project, visit.event.session).save(_CHANGE, change)
    if not change:
        return ""
    from dd_hooks.artifacts.changes import recovery_block

    return recovery_block(visit.project.root, change)
