"""The audit: the judge's verdicts and the kept counts, for every rule that is live or a candidate."""

from collections.abc import Collection

from dd_hooks.audit import lasting
from dd_hooks.audit.count_files import open_counts
from dd_hooks.audit.counts import count
from dd_hooks.audit.migration import take_in_counts_of_0_3
from dd_hooks.audit.results import Audit, AuditHit, CheckAudit, ranked
from dd_hooks.audit.rules import AuditedRule, audited_rules
from dd_hooks.audit.tallies import tally_of
from dd_hooks.audit.unheard import Unheard, with_recorded
from dd_hooks.history.reading import History
from dd_hooks.history.records import Progress, no_progress
from dd_hooks.history.unheard import unheard_in
from dd_hooks.memory.store import Store
from dd_hooks.verdicts.cached import Judgement
from dd_hooks.verdicts.judge import judge


def audit(
    store: Store, history: History, progress: Progress = no_progress, *, only: Collection[str] | None = None
) -> Audit:
    """`only` has the ids of the memories to audit, if not all are wanted."""
    rules, faulty = audited_rules(store)
    if only is not None:
        rules = [rule for rule in rules if rule.id in only]
    judgements = judge(store, history, rules, progress=progress).judgements
    rows = {rule.id: _fresh_rows(rule, judgements, history) for rule in rules}
    unheard = {conversation.id: conversation.last for conversation in unheard_in(store.project, history)}
    problems = []
    if rules and not history.sources.given:
        problems = _keep_and_recall_counts(store, history, rules, rows, unheard)
    with_text = {conversation.id for conversation in history.conversations}
    checks = [_audit_of(rule, judgements, rows[rule.id], with_text, unheard) for rule in rules]
    counted = {conversation for check in checks for conversation in check.tallies}
    return Audit(ranked(checks), with_text, faulty, problems, len(counted.intersection(unheard)))


def _fresh_rows(rule: AuditedRule, judgements: list[Judgement], history: History) -> lasting.Rows:
    counted = [judgement for judgement in judgements if judgement.verdicts[rule.id].counts]
    return {each.conversation.id: count(rule, each, history) for each in counted}


def _audit_of(
    rule: AuditedRule, judgements: list[Judgement], rows: lasting.Rows, with_text: set[str], unheard: Unheard
) -> CheckAudit:
    hits = []
    undecided = 0
    for judgement in judgements:
        verdict = judgement.verdicts[rule.id]
        undecided += verdict.is_undecided
        hits += _hits(rule, judgement, unheard.get(judgement.conversation.id, ""))
    return CheckAudit(
        rule,
        rows=list(rows.values()),
        tallies={name: tally_of(rule, row, unheard.get(name, "")) for name, row in rows.items()},
        hits=sorted(hits, key=lambda hit: hit.at),
        counts_only=len(rows.keys() - with_text),
        undecided=undecided,
    )


def _hits(rule: AuditedRule, judgement: Judgement, unheard_until: str) -> list[AuditHit]:
    return [
        AuditHit(
            ref=occasion.ref,
            conversation=judgement.conversation.id,
            at=occasion.at,
            person=judgement.conversation.person,
            period=rule.period_at(occasion.at, unheard_until),
            outcome="excused" if rule.is_excused(occasion) else occasion.outcome,
            before_written=rule.is_unwritten_at(occasion.at),
            matched=occasion.matched,
            is_breach=rule.is_breach(occasion),
        )
        for occasion in judgement.verdicts[rule.id].occasions
        if occasion.outcome != "kept"
    ]


def _keep_and_recall_counts(
    store: Store, history: History, rules: list[AuditedRule], rows: dict[str, lasting.Rows], unheard: Unheard
) -> list[str]:
    """The rows and `unheard` gain the conversations that have gone. The result says what went wrong."""
    try:
        with open_counts(store.project, store.project.home.env) as files:
            problems = take_in_counts_of_0_3(store, files)
            for rule in rules:
                fresh = rows[rule.id]
                rows[rule.id] = lasting.recall(files, rule, fresh, history)
                lasting.keep(files, rule, fresh, history)
            unheard.update(with_recorded(files.folder, unheard))
            return files.problems + problems
    except OSError as error:
        return [f"The counts cannot be kept for when transcripts are deleted: {error}."]
