"""Taking this person's counts with nobody remembering to, before the hosts delete the transcripts."""

from collections.abc import Iterator, Mapping

from dd_hooks.audit.auditing import audit
from dd_hooks.audit.results import Audit
from dd_hooks.audit.rules import audited_rules
from dd_hooks.engine.native import digest
from dd_hooks.history.reading import History, own_conversations, read_history
from dd_hooks.history.records import Progress, no_progress
from dd_hooks.history.sources import Sources
from dd_hooks.hosts.protocol import Transcript
from dd_hooks.memory.journal import Outcome
from dd_hooks.memory.store import Store
from dd_hooks.state.files import MIB
from dd_hooks.verdicts.rules import judged_rule
from dd_hooks.verdicts.verdict import METHOD

_COUNTED = "counted"
_BYTES_AT_A_TIME = 4 * MIB  # after so much, what has been counted is saved


def rules_gone_live(store: Store, outcome: Outcome) -> list[str]:
    """The ids of the rules that a decision made live, or gave another wording while they were."""
    ids = []
    for before, after in outcome.writes if store.config.keep_counts else []:
        rule = judged_rule(after) if after.memory.live else None
        former = judged_rule(before) if before and before.memory.live else None
        if rule and not (former and former.wording == rule.wording):
            ids.append(rule.id)
    return ids


def take_counts(store: Store, memories: list[str], env: Mapping[str, str], progress: Progress) -> Audit:
    with read_history(store.project, Sources(mine=True), env, progress) as history:
        return audit(store, history, progress, only=memories)


def bring_counts_up_to_date(store: Store, env: Mapping[str, str]) -> list[str]:
    """Counts what has changed since the last time, and caches no text. The result says what went wrong.

    The oldest conversations come first, since they are the next to be deleted.
    """
    project = store.project
    rules, _ = audited_rules(store)
    how = [str(METHOD), *sorted(rule.wording for rule in rules)]
    conversations = {digest(*how, *map(_stamp, each)): each for each in own_conversations(project, env)}
    counted = conversations.keys() & (project.shared_state.load(_COUNTED) or ())
    waiting = {name: transcripts for name, transcripts in conversations.items() if name not in counted}
    for names in _in_batches(waiting):
        locations = frozenset(transcript.location for name in names for transcript in waiting[name])
        with History(project, Sources(mine=True, only=locations), env, no_progress, None) as history:
            problems = audit(store, history).problems
        if problems:
            return problems
        counted.update(names)
        project.shared_state.save(_COUNTED, counted)
    return []


def _stamp(transcript: Transcript) -> str:
    return f"{transcript.location} {transcript.size} {transcript.changed}"


def _in_batches(conversations: dict[str, list[Transcript]]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for name in sorted(conversations, key=lambda name: min(each.changed for each in conversations[name])):
        batch.append(name)
        size += sum(transcript.size for transcript in conversations[name])
        if size >= _BYTES_AT_A_TIME:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch
