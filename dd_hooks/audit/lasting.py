"""Counts that outlast their transcripts: which are kept, and which come back into an audit."""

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
    for conversation in history.conversations:
        if conversation.id in fresh and history.is_own(conversation) and conversation.first >= earliest:
            rows[conversation.id] = _with_lost_events(
                fresh[conversation.id], rows.get(conversation.id), history
            )
    if rows:
        files.save(rule.wording, sorted({*stored.memories, rule.id}), list(rows.values()))


def _with_lost_events(fresh: CountRow, earlier: CountRow | None, history: History) -> CountRow:
    """A host may delete a subagent's transcript before the rest of its conversation."""
    if earlier is None or earlier.method != fresh.method:
        return fresh
    refs = {event.ref for event in fresh.events}
    missing = [event for event in earlier.events if event.ref and event.ref not in refs]
    lost = [
        event for event in missing if event.at >= history.sources.earliest() and not history.has(event.ref)
    ]
    return fresh.model_copy(update={"events": fresh.events + lost})


def recall(files: CountFiles, rule: AuditedRule, fresh: Rows, history: History) -> Rows:
    """The fresh rows, with the kept counts of whatever history no longer has."""
    kept = _best_kept_rows(files, rule)
    earliest = history.sources.earliest()
    rows = dict(fresh)
    for name in fresh.keys() & kept:
        if kept[name].is_current_for(rule):
            rows[name] = _with_lost_events(fresh[name], kept[name], history)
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
    """Once the original has gone, a fork answers for what it copied. Adds to `counted_refs`."""
    events = [event for event in row.events if event.at >= earliest and event.ref not in counted_refs]
    counted_refs.update(event.ref for event in events if event.ref)
    return row.model_copy(update={"events": events})
