"""Trying an event on the store, and a check on a sample and on the repository."""

import os
import time

from pydantic import ValidationError
from starlette.responses import Response

from dd_hooks.checks.change import Change, ChangedFile
from dd_hooks.checks.debts import obliges
from dd_hooks.checks.form import forms_of, in_sample
from dd_hooks.checks.patterns import Undecided
from dd_hooks.engine.actions import KINDS
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.insight.explain import Situation, explain
from dd_hooks.memory.compile.check import compile_check
from dd_hooks.memory.format import schema
from dd_hooks.memory.format.limits import over_limits, unknown_keys
from dd_hooks.memory.format.messages import describe
from dd_hooks.memory.format.toml_form import from_toml, to_toml
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.showing import check_text
from dd_hooks.web.page import Page, route

_MOST_HITS, _MOST_SECONDS = 200, 10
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
    return page.render("playground.html", form=form, kinds=KINDS, **empty | results)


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
        source = _typed_check(page.text("check"))
        check = compile_check(source)
        findings = in_sample(check, page.text("sample"))
    except (Invalid, Undecided) as error:
        return _render(page, check_problems=str(error).splitlines())
    lines = [each.line for each in findings if each.line]
    trial = {"violates": bool(findings), "lines": lines, "meaning": check_text(source)}
    return _render(page, trial=trial | _on_repository(check, page.site.repository()))


def _typed_check(text: str) -> schema.Check:
    """Held to what saving it would be. Its `[check]` line may be left out."""
    fields = from_toml(text)
    if "check" in fields and (strays := sorted(fields.keys() - {"check"})):
        raise Invalid(Problem("is outside the check", "put it under [check], or remove it", strays[0]))
    try:
        source = schema.Check.model_validate(fields.get("check", fields))
    except ValidationError as error:
        raise Invalid(*describe(error)) from None
    if problems := unknown_keys(source) + over_limits(source):
        raise Invalid(*problems)
    return source


def _on_repository(check: Check, repository: Repository) -> dict[str, object]:
    covered = [path for path in repository.files if obliges(check, path)]
    hits: list[tuple[str, str]] = []
    deadline, looked_at = time.monotonic() + _MOST_SECONDS, 0
    for path in covered if check["reads_text"] else ():
        if len(hits) >= _MOST_HITS or time.monotonic() > deadline:
            break
        looked_at += 1
        text = repository.text(path) or ""
        try:
            file = ChangedFile.by(path, Change(None, text, ("edit", "write")))
            numbers = sorted({each.line for form in forms_of(check) for each in form.in_file(check, file)})
        except Undecided as error:
            hits.append((path, f"no answer: {error}"))
            continue
        lines = text.split("\n")
        hits += [(f"{path}:{number}", lines[number - 1].strip()[:160]) for number in numbers[:_MOST_HITS]]
    return {
        "covered": len(covered),
        "looked_at": looked_at if check["reads_text"] else len(covered),
        "hits": hits,
        "on_files": bool(check["watched"] or check["touched"]),
    }


ROUTES = [playground, try_it]
