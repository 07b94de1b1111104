"""The edit form. What was typed comes back with every error."""

from starlette.responses import Response

from dd_hooks.engine.errors import Invalid, Problem, in_field
from dd_hooks.memory.format.schema import CONTENT, Fields
from dd_hooks.memory.format.toml_form import difference, from_toml, to_toml
from dd_hooks.memory.lifecycle import Conflict, changing
from dd_hooks.memory.loading import Loaded
from dd_hooks.web.page import Note, Page, route

_AS_TOML = ("triggers", "check", "evidence", "revisit_when")


def _shown(loaded: Loaded) -> dict[str, str]:
    """Each field as a browser gives it back when it is not touched."""
    texts = {
        name: to_toml(loaded.fields, (name,)) if name in _AS_TOML else getattr(loaded.memory, name)
        for name in CONTENT
    }
    texts["title"] = texts["title"].replace("\r", "").replace("\n", " ")
    return {name: text.replace("\r\n", "\n").replace("\r", "\n") for name, text in texts.items()}


def _form(
    page: Page,
    loaded: Loaded,
    values: dict[str, str],
    problems: list[Problem],
    status: int,
    conflict: list[str] | None = None,
) -> Response:
    errors: dict[str, list[str]] = {name: [] for name in ("", *CONTENT)}
    for problem in problems:
        errors[problem.key if problem.key in errors else ""].append(str(problem))
    back = page.way_back(f"/memories/{loaded.memory.id}")
    return page.render(
        "edit.html", status, loaded=loaded, values=values, errors=errors, conflict=conflict, back=back
    )


def _changes(typed: dict[str, str], shown: dict[str, str]) -> Fields:
    changes: Fields = {}
    for name, text in typed.items():
        if text == shown[name]:
            continue
        with in_field(name):
            tables = from_toml(text) if name in _AS_TOML else {name: text}
        if tables.keys() - {name}:
            raise Invalid(
                Problem(
                    f"put each entry under a line {('[check]' if name == 'check' else f'[[{name}]]')}",
                    field=name,
                )
            )
        changes[name] = tables.get(name)
    return changes


@route("/memories/{id}/edit")
def edit(page: Page) -> Response:
    loaded = page.memory()
    return _form(page, loaded, _shown(loaded), loaded.check_problems, 200)


@route("/memories/{id}/edit", "POST")
def save(page: Page) -> Response:
    typed = {name: page.text(name) for name in CONTENT if name in page.values}
    try:
        loaded = page.memory()
    except Invalid as error:  # the file is gone or broken, and what was typed must not go with it
        return page.render("error.html", 409, problem=str(error), typed=typed)
    changes: Fields = {}
    try:
        changes = _changes(typed, _shown(loaded))
        with changing(page.store) as lifecycle:
            edited = lifecycle.edit(
                lifecycle.get(loaded.memory.id, version=page.text("version") or "?"), changes
            )
            note = Note(f"Saved “{edited.memory.memory.title}”.", outcomes=[edited])
            if page.text("then") == "accept":
                try:
                    note.outcomes.append(lifecycle.accept(edited.memory))
                except Invalid:
                    lifecycle.undo(edited)
                    raise
                note.done = note.done.replace("Saved", "Accepted", 1)
    except Conflict:
        return _form(
            page, loaded, _shown(loaded) | typed, [], 409, difference(loaded.fields, loaded.fields | changes)
        )
    except Invalid as error:
        return _form(page, loaded, _shown(loaded) | typed, error.problems, 422)
    return page.back(note, f"/memories/{loaded.memory.id}")


ROUTES = [edit, save]
