"""The queue, the list, one memory, and the pass over those that lack a reason."""

from dataclasses import dataclass, field

from starlette.responses import Response

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.format.schema import IN_PLAY, STATUSES
from dd_hooks.memory.format.toml_form import difference
from dd_hooks.memory.lifecycle import changing
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.recall import recall
from dd_hooks.memory.showing import revised_by
from dd_hooks.memory.topics import on_topic_of
from dd_hooks.state.shapes import Summary
from dd_hooks.web.cards import cards, replaced
from dd_hooks.web.form.reading import base_of
from dd_hooks.web.page import Page, route
from dd_hooks.web.pages.activity import history
from dd_hooks.web.pages.instructions import edit_cards


def _unjustified(page: Page) -> list[Summary]:
    found = [
        summary for summary in page.changeable if summary["status"] in IN_PLAY and not summary["justified"]
    ]
    return sorted(found, key=lambda summary: summary["topic"])


@route("/")
def queue(page: Page) -> Response:
    """Disputes first, since agents are being told those; then the oldest."""
    waiting = page.waiting
    waiting.sort(key=lambda summary: (summary["status"] != "contested", summary["updated"], summary["topic"]))
    focus = next((summary for summary in waiting if summary["id"] == page.note.focus), None)
    shown, pager = page.paged(waiting, 20, including=focus)
    return page.render(
        "queue.html",
        cards=cards(page, list(map(page.store.load, shown))),
        edits=edit_cards(page) if pager["number"] == pager["last"] else [],
        pager=pager,
        unjustified=len(_unjustified(page)),
        problems_in_card=bool(focus) and len(page.note.problems) == 1,
    )


@route("/memories")
def memories(page: Page) -> Response:
    query, status, kind = page.text("q"), page.text("status"), page.text("kind")
    statuses = {"all": STATUSES, "": IN_PLAY}.get(status, (status,))
    found = [s for s in page.summaries if s["status"] in statuses and kind in ("", s["kind"])]
    found = recall(found, query) if query.strip() else sorted(found, key=lambda summary: summary["topic"])
    shown, pager = page.paged(found, 50)
    hidden = [
        s for s in recall(page.summaries, query) if s["status"] not in statuses or kind not in ("", s["kind"])
    ]
    filters = {"query": query, "status": status, "kind": kind, "statuses": STATUSES}
    counts = {"found": len(found), "total": len(page.summaries), "unjustified": len(_unjustified(page))}
    return page.render("memories.html", rows=shown, hidden=hidden, pager=pager, **filters, **counts)


@route("/memories/{id}")
def memory(page: Page) -> Response:
    loaded = page.memory()
    by_id = {summary["id"]: summary for summary in page.summaries}
    chain = {s["id"]: s for s in on_topic_of(loaded.summary(), page.summaries)}
    link = loaded.memory.replaces
    while link and link in by_id and link not in chain:  # a revision may have moved it from another topic
        chain[link], link = by_id[link], by_id[link]["replaces"]
    revisions = sorted(chain.values(), key=lambda s: (s["status"] in IN_PLAY, s["updated"]), reverse=True)
    others = [s for s in page.summaries if s["status"] in IN_PLAY and s["id"] != loaded.memory.id]
    old = revised_by(page.store, loaded, page.summaries) if loaded.memory.status != "candidate" else None
    return page.render(
        "memory.html",
        card=cards(page, [loaded])[0],
        revised=replaced(old, loaded) if old else None,
        revisions=revisions,
        others=others[:500],
        merge=_merge(page, loaded, page.text("other").strip()),
        history=history(page, loaded),
    )


@dataclass
class Merge:
    """What merging another memory into this one would do."""

    typed: str
    other: MemoryFile | None = None
    difference: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def _merge(page: Page, kept: MemoryFile, typed: str) -> Merge:
    if not typed:
        return Merge(typed)
    try:
        with changing(page.store, dry_run=True) as trial:
            other = trial.get(typed)
            merged = trial.merge(kept, [other]).memory
    except Invalid as error:
        return Merge(typed, problems=error.problems)
    return Merge(typed, other, difference(kept.fields, merged.fields))


@route("/reasons")
def reasons(page: Page) -> Response:
    left = _unjustified(page)
    focus = next((summary for summary in left if summary["id"] == page.note.focus), None)
    shown, pager = page.paged(left, 1, including=focus)
    return page.render(
        "reasons.html",
        cards=cards(page, list(map(page.store.load, shown))),
        pager=pager,
        left=len(left),
        base_of=base_of,
    )
