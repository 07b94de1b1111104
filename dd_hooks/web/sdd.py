"""Spec-driven changes."""

import re

from markdown_it import MarkdownIt
from markupsafe import Markup
from starlette.responses import Response

from dd_hooks.engine.errors import Invalid
from dd_hooks.sdd.convention import NEEDS, all_changes, load_change
from dd_hooks.sdd.keys import normalise
from dd_hooks.web.page import Page, route

# No HTML and no images: an artifact is text, and fetches nothing.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
_LONGEST_RENDERED = 300_000


def _rendered(text: str) -> Markup:
    if len(text) > _LONGEST_RENDERED:
        return Markup("<pre>{}</pre>").format(text)
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # the content security policy forbids it
        if token.type.startswith("heading_"):  # below the page's own headings
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Markup(
        re.sub(
            r"<li>(\s*<p>)?\[([ xX])\]", lambda m: f'<li class="task">{m[1] or ""}{"☑☐"[m[2] == " "]}', html
        )
    )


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
    return page.render("change.html", change=found, phases=list(NEEDS), rendered=_rendered)


ROUTES = [changes, change]
