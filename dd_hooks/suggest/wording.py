"""A lead, for a person or an agent to read."""

from dd_hooks.engine.text import counted, one_line
from dd_hooks.history.reading import History
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.showing import check_text, clause_text
from dd_hooks.memory.store import Store
from dd_hooks.suggest.lead import Lead
from dd_hooks.suggest.trial import try_drafts

_MOST_HITS = 30
NO_LEADS = (
    "There is no evidence for a new memory: nothing comes up again that the store does not already cover."
)


def lead_lines(number: int, lead: Lead, draft: MemoryFile) -> list[str]:
    """A heading, then the evidence and the draft."""
    memory = draft.memory
    lines = [lead.evidence]
    lines += [
        f'"{each.text}" ({", ".join(filter(None, (each.source, each.at)))})' for each in lead.quotations
    ]
    lines.append(f"Draft{'' if lead.complete else ', which needs judgement'}: {memory.body}")
    lines += filter(
        None, [check_text(memory.check), *(f"Fires {clause_text(clause)}" for clause in memory.triggers)]
    )
    if lead.trial:
        lines.append(f"Tried: {lead.trial}.")
    return [f"{number}. {one_line(memory.title)}  [{lead.kind}]", *(f"   {one_line(line)}" for line in lines)]


def replay_lines(store: Store, loaded: MemoryFile, history: History) -> list[str]:
    hits = try_drafts(store, [loaded], history)[loaded.memory.id].hits
    reached = len({hit.transcript for hit in hits})
    summary = (
        f"{counted(len(hits), 'hit')}, in {reached} of {counted(len(history.conversations), 'conversation')}."
    )
    return [summary, *(f"{one_line(hit.at[:10])} {hit.what}: {hit.action}" for hit in hits[:_MOST_HITS])]
