"""Counts that outlast their transcripts: which are kept, and which come back into an audit."""

from collections import defaultdict

from dd_hooks.audit.count_files import CountFile, CountFiles
from dd_hooks.audit.counts import CountRow
from dd_hooks.audit.rules import AuditedRule
from dd_hooks.history.reading import History

Rows = dict[str, CountRow]  # of one rule, by conversation


def keep(files: CountFiles, rule: AuditedRule, fresh: Rows, history: History) -> None:
    """Only this person's own conversations are kept, and only those that were judged whole."""
    earliest = history.sources.earliest()
    stored = files.by_wording.get(rule.wording, CountFile())
    rows = {row.conversation: row for row in stored.rows}
    mended = _mended(fresh, rows, rule, history)
    for conversation in history.conversations:
        counted = rows[conversation.id].events if conversation.id in rows else []
        is_whole = min([conversation.first, *(event.at for event in counted)]) >= earliest
        if conversation.id in mended and history.is_own(conversation) and is_whole:
            rows[conversation.id] = mended[conversation.id]
    if rows:
        files.save(rule.wording, sorted({*stored.memories, rule.id}), list(rows.values()))


def _mended(fresh: Rows, kept: Rows, rule: AuditedRule, history: History) -> Rows:
    """The fresh rows, as they would be had no transcript been deleted."""
    current = {name: row for name, row in kept.items() if row.is_current_for(rule)}
    gone = current.keys() - {conversation.id for conversation in history.conversations}
    gone_with_ref = defaultdict(set)
    for name in gone:
        for ref in _refs_of(current[name]):
            gone_with_ref[ref].add(name)
    rows = {}
    for name, row in fresh.items():
        originals = {original for ref in _refs_of(row) for original in gone_with_ref[ref]}
        rows[name] = _without_what_it_copied(row, [current[original] for original in originals])
        if name in current and _has_lost_a_part(current[name], row, history):
            rows[name] = _continuing(current[name], rows[name], history.sources.earliest())
    return rows


def _refs_of(row: CountRow) -> set[str]:
    """A fork shares some of these with its original."""
    return {row.opening, *(event.ref for event in row.events)} - {""}


def _without_what_it_copied(row: CountRow, originals: list[CountRow]) -> CountRow:
    """A fork looks like the owner of all its steps once the original has gone."""
    copied = {(event.at, event.ref) for original in originals for event in original.events}
    own = [event for event in row.events if (event.at, event.ref) not in copied]
    return row.model_copy(update={"events": own})


def _has_lost_a_part(earlier: CountRow, fresh: CountRow, history: History) -> bool:
    """A host may delete a subagent's transcript first, or rewrite one without some of its steps."""
    if not set(earlier.subagents) <= set(fresh.subagents):
        return True
    refs = {event.ref for event in fresh.events}
    missing = [event for event in earlier.events if event.ref and event.ref not in refs]
    return any(event.at >= history.sources.earliest() and not history.has(event.ref) for event in missing)


def _continuing(earlier: CountRow, fresh: CountRow, earliest: str) -> CountRow:
    """What was counted while the conversation was whole stands, and only what came later is added."""
    counted_until = max((event.at for event in earlier.events), default="")
    events = [event for event in earlier.events if event.at >= earliest]
    events += [event for event in fresh.events if event.at > counted_until]
    subagents = sorted({*earlier.subagents, *fresh.subagents})
    return fresh.model_copy(update={"events": events, "subagents": subagents})


def recall(files: CountFiles, rule: AuditedRule, fresh: Rows, history: History) -> Rows:
    """The fresh rows, with the kept counts of whatever history no longer has."""
    kept = _best_kept_rows(files, rule)
    earliest = history.sources.earliest()
    rows = _mended(fresh, kept, rule, history)
    counted_refs = {event.ref for row in rows.values() for event in row.events if event.ref}
    present = {conversation.id for conversation in history.conversations}
    for name in sorted(kept.keys() - present):
        row = _without_repeats(kept[name], counted_refs, earliest)
        if row.events:
            rows[name] = row
    return rows


def _best_kept_rows(files: CountFiles, rule: AuditedRule) -> Rows:
    """For each conversation, a row of today's wording if there is one, and else the one counted last."""
    related = [
        file
        for wording, file in files.by_wording.items()
        if wording in rule.wordings or not rule.lineage.isdisjoint(file.memories)
    ]
    related.sort(key=lambda file: file.written)
    rows = [row for file in related for row in file.rows]
    rows.sort(key=lambda row: row.wording == rule.wording)
    return {row.conversation: row for row in rows}


def _without_repeats(row: CountRow, counted_refs: set[str], earliest: str) -> CountRow:
    """What a fork copied counts once, whatever wording counted it. Adds to `counted_refs`."""
    events = [event for event in row.events if event.at >= earliest and event.ref not in counted_refs]
    counted_refs.update(event.ref for event in events if event.ref)
    return row.model_copy(update={"events": events})
