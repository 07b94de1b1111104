"""A lead, for a person or an agent to read."""

from dd_hooks.engine.text import counted, one_line
from dd_hooks.history.reading import History
from dd_hooks.memory.learned import trial_text
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.showing import check_text, clause_text
from dd_hooks.memory.store import Store
from dd_hooks.suggest.lead import Lead
from dd_hooks.verdicts.trial import try_memories

_MOST_HITS = 30
LEARN = (
    "This finds only what can be counted. For what people keep asking for, errors with no plain remedy "
    "and the rules in CLAUDE.md or AGENTS.md, run `dd-hooks learn`: your own agent reads them and drafts "
    "the rules."
)
NO_LEADS = f"Counting found no evidence for a new memory.\n{LEARN}"


def lead_lines(number: int, lead: Lead, draft: MemoryFile) -> list[str]:
    """A heading, then the evidence and the draft."""
    memory = draft.memory
    lines = [lead.evidence]
    lines += [
        f'"{each.text}" ({", ".join(filter(None, (each.source, each.at)))})' for each in lead.quotations
    ]
    lines.append(f"Draft: {memory.body}")
    lines += filter(
        None, [check_text(memory.check), *(f"Fires {clause_text(clause)}" for clause in memory.triggers)]
    )
    lines.append(f"Tried: {lead.trial}." if lead.trial else "Not tried: there are no past conversations.")
    return [f"{number}. {one_line(memory.title)}  [{lead.kind}]", *(f"   {one_line(line)}" for line in lines)]


def replay_lines(store: Store, loaded: MemoryFile, history: History) -> list[str]:
    (trial,) = try_memories(store, history, [loaded])
    hits = trial.hits
    reached = len({hit.conversation for hit in hits})
    summary = (
        f"{counted(len(hits), 'hit')}, in {reached} of {counted(len(history.conversations), 'conversation')}."
    )
    listed = [f"{one_line(hit.at[:10])} {hit.what}: {hit.action}" for hit in hits[:_MOST_HITS]]
    return [summary, trial_text(trial.counts()), *listed]
