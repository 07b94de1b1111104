"""Leads from the project's own history, to accept or to dismiss."""

from starlette.responses import RedirectResponse, Response

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.lifecycle import changing
from dd_hooks.suggest.choosing import drafted
from dd_hooks.suggest.lead import Lead
from dd_hooks.web.cards import cards
from dd_hooks.web.feedback import Note, problems_of
from dd_hooks.web.lead_search import LeadSearch, version_of
from dd_hooks.web.page import Page, action, route

_HERE = "/suggestions"
_SECONDS_BEFORE_A_WAITING_PAGE = 3


def _undecided(page: Page) -> list[Lead]:
    taken = {name for summary in page.summaries for name in (summary["id"], summary["topic"])}
    leads = page.site.lead_search.leads if page.site.lead_search else []
    return [lead for lead in leads if taken.isdisjoint((lead.draft["id"], lead.draft["topic"]))]


def chosen_lead(page: Page) -> Lead:
    for lead in _undecided(page):
        if version_of(lead) == page.text("lead"):
            return lead
    raise Invalid("That suggestion has changed, or has been decided, since it was shown. Look again.")


@route(_HERE)
def suggestions(page: Page) -> Response:
    search = page.site.lead_search = page.site.lead_search or LeadSearch(page.store.project)
    is_done = search.job.is_done_within(_SECONDS_BEFORE_A_WAITING_PAGE)
    leads = _undecided(page) if is_done else []
    found = cards(page, [drafted(page.store, lead) for lead in leads])
    shown = [(lead, version_of(lead), card) for lead, card in zip(leads, found, strict=True)]
    return page.render("suggestions.html", search=search, is_done=is_done, leads=shown)


@route(f"{_HERE}/search", "POST")
def search_again(page: Page) -> Response:
    search, transcripts = page.site.lead_search, page.text("transcripts").strip()
    if not search or search.job.is_done_within(0) or transcripts != search.transcripts:
        page.site.lead_search = LeadSearch(page.store.project, transcripts)
    return RedirectResponse(_HERE, 303)


@action(f"{_HERE}/decide")
def decide(page: Page) -> Response:
    """A dismissed lead is stored as a rejected memory, so that nobody on the team is offered it again."""
    verb, note = page.text("verb"), Note()
    try:
        if verb not in ("accept", "dismiss"):
            raise Invalid(Problem(f"there is no action {verb!r}"))
        draft = drafted(page.store, chosen_lead(page))
        note.focus = draft.memory.id
        with changing(page.store) as lifecycle:
            if verb == "accept":
                outcome = lifecycle.decide(lambda it: it.create(draft, accepted_by=it.approver), {})
            else:
                outcome = lifecycle.decide(
                    lambda it: it.create(draft).followed_by(it.reject(draft, "dismissed as a suggestion")), {}
                )
    except (Invalid, OSError) as error:
        note.problems = problems_of(error)
    else:
        note.done = f"{verb.capitalize()}ed “{draft.memory.title}”."
        note.undo = page.undoable(note.done, [outcome])
    return page.back(note, _HERE)
