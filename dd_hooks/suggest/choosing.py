"""The best few leads that the store does not already cover."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from dd_hooks.checks.form import in_sample
from dd_hooks.engine.actions import Action
from dd_hooks.engine.compiled import Glob
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.globs import matches_any
from dd_hooks.history.reading import History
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
from dd_hooks.suggest.omissions import Omission, is_covered_by, omission_leads
from dd_hooks.suggest.past import read_all
from dd_hooks.suggest.requests import request_leads
from dd_hooks.suggest.tasks import family_of
from dd_hooks.suggest.trial import try_drafts

_MOST_LEADS, _MOST_OF_A_KIND = 10, 5


def suggest(store: Store, history: History, env: Mapping[str, str]) -> list[Lead]:
    pasts, repository = read_all(store.project, history), Repository(store.project, env)
    log, present = commits.read_commits(repository), set(repository.files)
    leads = [
        *omission_leads(pasts),
        *request_leads(pasts, [commit.subject for commit in log]),
        *error_leads(pasts),
        *commits.co_change_leads(log, present),
        *commits.revert_leads(log, present),
        *files.generated_leads(repository),
        *files.secret_leads(repository),
        *files.package_manager_leads(present),
    ]
    drafts = {}
    for lead in leads:
        with suppress(Invalid):  # it would hold a credential, or go over a limit
            drafts[lead.draft["topic"]] = (lead, drafted(store, lead))
    trials = try_drafts(store, [draft for _, draft in drafts.values()], history)
    tried = [(lead, draft) for lead, draft in drafts.values() if lead.take(trials[draft.memory.id])]
    omissions = [lead for lead, _ in tried if isinstance(lead, Omission)]
    known = [store.load(summary) for summary in store.summaries()]
    chosen: list[Lead] = []
    kinds: Counter[str] = Counter()
    for lead, draft in sorted(tried, key=lambda pair: -pair[0].score):
        has_room = len(chosen) < _MOST_LEADS and kinds[lead.kind] < _MOST_OF_A_KIND
        if has_room and not is_covered_by(omissions, lead) and _is_new(lead, draft, known):
            chosen.append(lead)
            kinds[lead.kind] += 1
    return chosen


def drafted(store: Store, lead: Lead) -> MemoryFile:
    return prepare(store.project, new_fields(lead.draft, store.project_id))


def add_as_candidates(store: Store, leads: list[Lead]) -> list[MemoryFile]:
    """Never live, whatever the config says."""
    with changing(store) as lifecycle:
        return [lifecycle.create(drafted(store, lead)).memory for lead in leads]


def _is_new(lead: Lead, draft: MemoryFile, known: list[MemoryFile]) -> bool:
    """What was rejected or archived counts as known."""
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
    theirs, ours = known.rule["check"], draft.rule["check"]
    if not (theirs and ours and known.memory.check and draft.memory.check):
        return False
    their_keys, our_keys = known.memory.check.given, draft.memory.check.given
    if "unless_ran" in our_keys:
        return family_of(our_keys["unless_ran"][0]) in [
            family_of(step) for step in their_keys.get("unless_ran", ()) if isinstance(step, str)
        ]
    if "examples" in our_keys:
        return "if_command" in their_keys and bool(in_sample(theirs, str(our_keys["examples"].violates)))
    event = our_keys.get("on", ["edit"])[0]
    return (
        theirs["forms"].keys() == ours["forms"].keys()
        and event in their_keys.get("on", ["edit"])
        and _takes_in(theirs["paths"], ours["paths"])
        and _takes_in(theirs["counterparts"], ours["counterparts"])
    )


def _takes_in(wide: list[Glob], narrow: list[Glob]) -> bool:
    return all(matches_any(wide, glob["text"].replace("**/", "").replace("*", "x")) for glob in narrow)
