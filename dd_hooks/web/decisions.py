"""Accepting, rejecting and the rest, one memory at a time or several, and undoing that."""

from starlette.responses import Response

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.text import counted
from dd_hooks.memory.lifecycle import Lifecycle, Outcome, changing
from dd_hooks.memory.loading import Loaded
from dd_hooks.web.page import Note, Page, route

_DONE = {
    "accept": "Accepted",
    "reject": "Rejected",
    "archive": "Archived",
    "restore": "Restored",
    "dispute": "Disputed",
    "merge": "Merged into",
    "rehash": "Confirmed the evidence of",
}


def _apply(page: Page, lifecycle: Lifecycle, verb: str, loaded: Loaded) -> Outcome:
    match verb:
        case "accept":
            return lifecycle.accept(loaded)
        case "reject" if loaded.memory.status == "candidate":
            return lifecycle.reject(loaded)
        case "reject" | "archive":
            return lifecycle.archive(loaded)
        case "restore":
            return lifecycle.restore(loaded)
        case "dispute":
            return lifecycle.dispute(loaded, page.text("reason"))
        case "merge":
            return lifecycle.merge(loaded, [lifecycle.get(page.text("other").strip())])
        case "rehash":
            return lifecycle.rehash(loaded)
    raise Invalid(f"there is no action {verb!r}")


@route("/decide", "POST")
def decide(page: Page) -> Response:
    """Each memory comes with the version that was shown, so that nobody accepts a text they have not seen."""
    verb, note = page.text("verb"), Note()
    with changing(page.store) as lifecycle:
        for chosen in page.values.getlist("memory"):
            memory_id, _, version = chosen.partition(":")
            name = next((s["title"] for s in page.summaries if s["id"] == memory_id), memory_id)
            try:
                note.outcomes.append(
                    _apply(page, lifecycle, verb, lifecycle.get(memory_id, version=version or "?"))
                )
            except Invalid as error:
                note.problems += error.within(name).problems
    if note.outcomes:
        titles = [f"“{outcome.memory.memory.title}”" for outcome in note.outcomes]
        note.done = (
            f"{_DONE[verb]} {titles[0] if len(titles) == 1 else counted(len(titles), 'memory', 'memories')}."
        )
    elif not note.problems:
        note.problems = [Problem("Tick at least one memory first.")]
    return page.back(note)


@route("/undo", "POST")
def undo(page: Page) -> Response:
    earlier = page.site.notes.pop(page.text("token"), Note())
    note = Note(problems=[] if earlier.outcomes else [Problem("That can no longer be undone here.")])
    with changing(page.store) as lifecycle:
        for outcome in reversed(earlier.outcomes):
            try:
                lifecycle.undo(outcome)
                note.done = f"Undone: {earlier.done}"
            except Invalid as error:
                note.problems += error.problems
    return page.back(note)


ROUTES = [decide, undo]
