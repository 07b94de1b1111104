"""A session starts, or its context has been emptied."""

from __future__ import annotations

import time

from dd_hooks.engine.text import counted
from dd_hooks.hook.event import Answer
from dd_hooks.hook.recovery import reminder
from dd_hooks.state.history import Histories, drop_idle_copies
from dd_hooks.state.record import DAYS_KEPT, FORMER_SESSIONS, SESSIONS, STARTS, new_epoch
from dd_hooks.state.sparse import hidden_store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.visit import Visit
    from dd_hooks.state.project import Project


def handle(visit: Visit) -> Answer:
    source = visit.event.source
    if source in ("compact", "clear"):
        visit.record["epoch"] = new_epoch()
    if source == "clear":
        visit.record["told"].clear()
        Histories(visit.agent.folder).clear()
    if source in ("startup", "clear"):
        visit.log("session")
        _prune(visit.project)
    if source == "startup" and (problem := hidden_store(visit.project, visit.env)):
        visit.notices.once(problem)
    if source == "startup" and (waiting := visit.index.header["candidates"]):
        count = counted(waiting, "candidate memory waits", "candidate memories wait")
        visit.notices.once(f"{count} for review: run `dd-hooks ui`, or `dd-hooks list --status candidate`.")
    return Answer(reminder(visit) if source in ("compact", "clear") else "")


def _prune(project: Project) -> None:
    """Once a day."""
    try:
        if (project.home / "pruned").claim(str(int(time.time() // 86_400))):
            for name in (SESSIONS, STARTS, "trees", "pruned"):
                (project.home / name).prune(DAYS_KEPT)
            for name in FORMER_SESSIONS:
                project.home.remove(name)
            drop_idle_copies(project.home / SESSIONS)
            project.state.prune(DAYS_KEPT, "index-")
    except OSError:  # the record's own failure is what the person hears of
        pass
