"""The best few leads that the store does not already cover."""

from collections import Counter
from collections.abc import Iterable, Mapping

from dd_hooks.checks.form import in_sample
from dd_hooks.engine.actions import Action
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.globs import matches_any
from dd_hooks.history.conversations import Conversation
from dd_hooks.memory.drafting import new_fields, prepare
from dd_hooks.memory.indexing import index_of
from dd_hooks.memory.lifecycle import changing
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.repeats.coverage import is_spoken_of
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store
from dd_hooks.suggest import commits, files
from dd_hooks.suggest.errors import error_leads
from dd_hooks.suggest.lead import Lead
from dd_hooks.suggest.omissions import omission_leads
from dd_hooks.suggest.past import read_all
from dd_hooks.suggest.requests import request_leads
from dd_hooks.suggest.tasks import family_of

_MOST_LEADS, _MOST_OF_A_KIND = 10, 5


def suggest(store: Store, conversations: Iterable[Conversation], env: Mapping[str, str]) -> list[Lead]:
    pasts, repository = read_all(store.project, conversations), Repository(store.project, env)
    history, present = commits.read_commits(repository), set(repository.files)
    omissions = list(omission_leads(pasts))
    requests = request_leads(pasts, [commit.subject for commit in history])
    leads = [
        *omissions,
        *(lead for lead in requests if not _is_complaint(lead, omissions)),
        *error_leads(pasts),
        *commits.co_change_leads(history, present),
        *commits.revert_leads(history, present),
        *files.generated_leads(repository, pasts),
        *files.secret_leads(repository, pasts),
        *files.package_manager_leads(present, pasts),
    ]
    known = [store.load(summary) for summary in store.summaries()]
    chosen: list[Lead] = []
    kinds: Counter[str] = Counter()
    for lead in sorted(leads, key=lambda lead: -lead.score):
        if len(chosen) < _MOST_LEADS and kinds[lead.kind] < _MOST_OF_A_KIND and _is_new(store, lead, known):
            chosen.append(lead)
            kinds[lead.kind] += 1
    return chosen


def drafted(store: Store, lead: Lead) -> MemoryFile:
    return prepare(store.project, new_fields(lead.draft, store.project_id))


def add_as_candidates(store: Store, leads: list[Lead]) -> list[MemoryFile]:
    """Never live, whatever the config says."""
    with changing(store) as lifecycle:
        return [lifecycle.create(drafted(store, lead)).memory for lead in leads]


def _is_complaint(request: Lead, omissions: list[Lead]) -> bool:
    """People who say that the lint fails are the evidence of another lead."""
    quoted = {each.subject.split()[0] for each in omissions if each.counts["complaints"]}
    return not quoted.isdisjoint(request.words)


def _is_new(store: Store, lead: Lead, known: list[MemoryFile]) -> bool:
    """What was rejected or archived counts as known."""
    try:
        draft = drafted(store, lead)
    except Invalid:  # it would hold a credential, or go over a limit
        return False
    if any(draft.memory.id == each.memory.id or draft.memory.topic == each.memory.topic for each in known):
        return False
    if lead.words and is_spoken_of(lead.words, [each.summary() for each in known]):
        return False
    if lead.kind == "error" and index_of(known).matches(
        [Action("output", [], each.text) for each in lead.quotations]
    ):
        return False
    return not any(_check_covers(each, draft) for each in known)


def _check_covers(known: MemoryFile, draft: MemoryFile) -> bool:
    theirs, ours, source = known.rule["check"], draft.rule["check"], draft.memory.check
    if not (theirs and ours and source):
        return False
    if source.unless_ran:
        return family_of(source.unless_ran[0]) in {
            family_of(phrase["text"]) for phrase in theirs["unless_ran"]
        }
    if source.unless_changed:
        return matches_any(theirs["paths"], source.if_changed[0]) and matches_any(
            theirs["unless_changed"], source.unless_changed[0]
        )
    if source.examples:
        return theirs["forms"] == ["command"] and bool(in_sample(theirs, str(source.examples.violates)))
    samples = [glob["text"].replace("**/", "").replace("*", "x") for glob in ours["touched"]]
    return ours["on"][0] in theirs["on"] and all(matches_any(theirs["touched"], sample) for sample in samples)
