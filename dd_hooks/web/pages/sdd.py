"""Spec-driven changes."""

from starlette.responses import Response

from dd_hooks.engine.errors import Invalid
from dd_hooks.sdd.convention import NEEDS, all_changes, load_change
from dd_hooks.sdd.keys import normalise
from dd_hooks.web.artifacts import rendered
from dd_hooks.web.page import Page, route


@route("/changes")
def changes(page: Page) -> Response:
    found = sorted(all_changes(page.store.root), key=lambda change: change.next_phase is None)
    shown, pager = page.paged(found, 50)
    return page.render("changes.html", changes=shown, pager=pager, phases=list(NEEDS))


@route("/changes/{name}")
def change(page: Page) -> Response:
    found = load_change(page.store.root, normalise(page.request.path_params["name"]))
    if not (found.artifacts or found.problems):
        raise Invalid(f"There is no change named {found.name}.")
    return page.render("change.html", change=found, phases=list(NEEDS), rendered=rendered(found))
