"""Trying an event on the store, and a check on a sample and on the repository."""

import os

from starlette.responses import Response

from dd_hooks.engine.errors import Invalid
from dd_hooks.memory.format.toml_form import to_toml
from dd_hooks.simulate.check_trial import try_check
from dd_hooks.simulate.explain import explain
from dd_hooks.simulate.situation import SITUATIONS, Situation
from dd_hooks.web.page import Page, route

_STARTER = """[check]
on = ["edit", "write"]
paths = ["src/**"]
if_content = '\\bconsole\\.log\\('
say = "Use the logger."
examples = { violates = "console.log(x)", passes = "log.info(x)" }
"""


def _render(page: Page, check: str = "", **results: object) -> Response:
    form = {name: page.text(name) for name in ("kind", "subject", "text", "memory", "sample")}
    form["check"] = page.text("check") or check or _STARTER
    empty: dict[str, object] = {"explanation": None, "problems": [], "check_problems": [], "trial": None}
    return page.render("playground.html", form=form, kinds=SITUATIONS, **empty | results)


@route("/playground")
def playground(page: Page) -> Response:
    return _try_event(page)


@route("/playground", "POST")
def try_it(page: Page) -> Response:
    if page.text("try") == "check":
        return _try_check(page)
    if not page.text("subject").strip():
        return _render(page, problems=["Type a prompt, a path or a command first."])
    return _try_event(page)


def _try_event(page: Page) -> Response:
    reference, subject = page.text("memory").strip(), page.text("subject").strip("\n")
    situation = Situation(page.text("kind"), subject, page.text("text"))
    try:
        only = page.store.get(reference, among=page.summaries) if reference else None
        explanation = explain(page.store, situation, page.store.root, os.environ, only) if subject else None
    except Invalid as error:
        return _render(page, problems=error.problems)
    return _render(page, to_toml(only.fields, ("check",)) if only else "", explanation=explanation)


def _try_check(page: Page) -> Response:
    try:
        trial = try_check(page.text("check"), page.text("sample"), page.store, page.site.repository())
    except Invalid as error:
        return _render(page, check_problems=error.problems)
    return _render(page, trial=trial)
