"""Writing a memory, and editing one. What was typed comes back with every refusal."""

import uuid
from functools import partial

from starlette.responses import Response

from dd_hooks.engine.errors import Invalid
from dd_hooks.memory.format.schema import Fields
from dd_hooks.memory.format.toml_form import difference
from dd_hooks.memory.journal import Outcome
from dd_hooks.memory.lifecycle import Lifecycle, changing
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.refusals import Unseen
from dd_hooks.web.cards import card_of_draft, replaced, warnings_on
from dd_hooks.web.feedback import Note, Undo, problems_of, with_others
from dd_hooks.web.form.inputs import inputs_of, rearranged, rebased
from dd_hooks.web.form.labels import Labels
from dd_hooks.web.form.reading import MemoryForm, base_of
from dd_hooks.web.form.showing import Refusal, preview, show
from dd_hooks.web.page import Page, action, route
from dd_hooks.web.pages.suggestions import chosen_lead
from dd_hooks.web.versions import versions_of


@route("/memories/new")
def new(page: Page) -> Response:
    page.site.repository(afresh=True)
    fields = chosen_lead(page).draft if page.text("lead") else {"id": str(uuid.uuid4())}
    package = page.store.nearest().package.removesuffix("/")
    place = f"package:{package}" if package and not page.text("lead") else "project"
    return show(page, MemoryForm(fields["id"], inputs_of(fields), "{}", "", place=place))


@route("/memories/{id}/edit")
def edit(page: Page) -> Response:
    page.site.repository(afresh=True)
    loaded = page.memory()
    seen = versions_of(card_of_draft(page, loaded).shown)
    return show(page, MemoryForm(loaded.memory.id, inputs_of(loaded.fields), base_of(loaded), seen, loaded))


@route("/preview", "POST")
def preview_as_typed(page: Page) -> Response:
    form = MemoryForm.sent_by(page)
    if form.base_fields:
        form.stored = page.store.get(form.memory_id, among=page.summaries)
    return page.render("preview.html", preview=preview(page, form), message=Labels(form.inputs).message)


@action("/memories/new")
def save_new(page: Page) -> Response:
    return _submit(page, MemoryForm.sent_by(page))


@action("/memories/{id}/edit")
def save_edit(page: Page) -> Response:
    form = MemoryForm.sent_by(page)
    try:
        form.stored = page.memory()
    except Invalid as error:  # the file is gone or broken, and what was typed must not go with it
        return page.render("error.html", 409, problem=str(error), typed=form.inputs)
    form.memory_id = form.stored.memory.id
    return _submit(page, form)


def _submit(page: Page, form: MemoryForm) -> Response:
    request = page.text("do")
    try:
        if request not in ("save", "accept"):
            form.inputs = rearranged(form.inputs, request)
            return show(page, form)
        changes = form.changes()
        with changing(page.store) as lifecycle:
            if form.stored:
                form.stored = lifecycle.get(form.memory_id)
                if form.stored.version != form.versions.get(form.memory_id):
                    return show(page, form, _catch_up(form, form.stored), 409)
            start = form.stored or form.draft(page.store, changes)
            if not form.stored and lifecycle.has(start):
                form.memory_id = str(uuid.uuid4())
                raise Invalid(
                    "It has been saved or dismissed elsewhere meanwhile. Save again to add yours too."
                )
            act = partial(_save, start, changes if form.stored else None, request == "accept")
            try:
                outcome = lifecycle.decide(act, form.versions)
            except Unseen:
                return show(page, form, _ask(form, lifecycle.rehearse(act)), 409)
    except (Invalid, OSError) as error:
        return show(page, form, Refusal(problems_of(error)), 422)
    return page.back(
        _note(page, outcome, is_accepted=request == "accept"),
        f"/memories/{form.memory_id}",
    )


def _save(start: MemoryFile, changes: Fields | None, accept: bool, lifecycle: Lifecycle) -> Outcome:
    """Without `changes`, `start` is a new memory."""
    saved = lifecycle.create(start) if changes is None else lifecycle.edit(start, changes)
    return saved.followed_by(lifecycle.accept(saved.memory)) if accept else saved


def _catch_up(form: MemoryForm, stored: MemoryFile) -> Refusal:
    """Moves the form onto the file as it is now."""
    base, newer = form.base_fields, stored.fields
    form.inputs, overwrites = rebased(form.inputs, base, newer)
    form.base = base_of(stored)
    form.seen = versions_of([stored])
    return Refusal(on_disk=difference(base, newer), overwrites=overwrites)


def _ask(form: MemoryForm, planned: Outcome) -> Refusal:
    form.seen = versions_of(planned.affected)
    others = [each for each in planned.affected if each.memory.id != form.memory_id]
    return Refusal(supersedes=[replaced(each, planned.memory) for each in others])


def _note(page: Page, outcome: Outcome, *, is_accepted: bool) -> Note:
    saved = outcome.memory
    done = f"{'Accepted' if is_accepted else 'Saved'} “{saved.memory.title}”."
    note = Note(
        with_others(done, [outcome]) if outcome.writes else "Nothing was changed.", focus=saved.memory.id
    )
    page.site.repository(afresh=True)
    note.warnings = list(map(Labels(inputs_of(saved.fields)).message, warnings_on(page, saved)))
    note.undo = _undo(page, note.done, outcome, is_accepted=is_accepted)
    return note


def _undo(page: Page, done: str, outcome: Outcome, *, is_accepted: bool) -> Undo | None:
    """Taking back a decision does not throw away what was typed with it."""
    if not outcome.writes:
        return None
    (before, after), *later = outcome.writes
    is_edit = before is not None and before.memory.status == after.memory.status
    if before is None:
        return page.undoable(done, [Outcome(outcome.memory, later)], "It waits in the queue.")
    if is_accepted and is_edit:
        return page.undoable(done, [Outcome(outcome.memory, later)], "It waits in the queue, with your edit.")
    return page.undoable(done, [outcome], "" if is_accepted else "It has its earlier text again.")
