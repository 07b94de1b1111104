"""The leads that the store does not already cover."""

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
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store
from dd_hooks.suggest import commits, files
from dd_hooks.suggest.errors import error_leads
from dd_hooks.suggest.lead import Lead
from dd_hooks.suggest.omissions import Omission, omission_leads, phrases_of
from dd_hooks.suggest.past import read_all
from dd_hooks.suggest.tasks import read_routines
from dd_hooks.verdicts.trial import try_memories


def suggest(store: Store, history: History, env: Mapping[str, str]) -> list[Lead]:
    """All of them, best first."""
    known = [store.load(summary) for summary in store.summaries()]
    drafts: dict[str, tuple[Lead, MemoryFile]] = {}
    for lead in _untried(store, history, env):
        with suppress(Invalid):  # it would hold a credential, or go over a limit
            draft = drafted(store, lead)
            if _is_new(lead, draft, known):
                drafts.setdefault(lead.draft["topic"], (lead, draft))
    trials = try_memories(store, history, [draft for _, draft in drafts.values()])
    leads = [lead for (lead, _), trial in zip(drafts.values(), trials, strict=True) if lead.take(trial)]
    return sorted(leads, key=lambda lead: -lead.score)


def _untried(store: Store, history: History, env: Mapping[str, str]) -> list[Lead]:
    repository = Repository(store.project, env)
    present, generated = set(repository.files), files.generated_files(repository)
    routines = list(read_routines(repository)) if history.conversations else []
    pasts = read_all(store.project, history, phrases_of(routines))
    return [
        *omission_leads(pasts, routines),
        *error_leads(pasts),
        *commits.co_change_leads(commits.read_commits(repository), present, set(generated)),
        *files.generated_leads(repository, generated),
        *files.secret_leads(repository),
        *files.package_manager_leads(present),
    ]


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
    if isinstance(lead, Omission):
        return not any(_asks_for(each, lead.routine.spellings) for each in known)
    if lead.kind == "error" and index_of(known).matches(
        [Action("output", [], each.text) for each in lead.quotations]
    ):
        return False
    return not any(_check_covers(each, draft) for each in known)


def _asks_for(known: MemoryFile, spellings: tuple[str, ...]) -> bool:
    steps = known.memory.check.given.get("unless_ran", ()) if known.memory.check else ()
    ours = {each.replace(" run ", " ") for each in spellings}
    return any(isinstance(step, str) and step.replace(" run ", " ") in ours for step in steps)


def _check_covers(known: MemoryFile, draft: MemoryFile) -> bool:
    theirs, ours = known.rule["check"], draft.rule["check"]
    if not (theirs and ours and known.memory.check and draft.memory.check):
        return False
    their_keys, our_keys = known.memory.check.given, draft.memory.check.given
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
