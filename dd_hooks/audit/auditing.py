"""The audit: the judge's verdicts and the kept counts, for every rule that is live or a candidate."""

from collections.abc import Collection

from dd_hooks.audit import lasting
from dd_hooks.audit.count_files import open_counts
from dd_hooks.audit.counts import count
from dd_hooks.audit.migration import take_in_counts_of_0_3
from dd_hooks.audit.results import Audit, AuditHit, CheckAudit
from dd_hooks.audit.rules import AuditedRule, audited_rules
from dd_hooks.history.reading import History
from dd_hooks.history.records import Progress, no_progress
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
    checks = [_audit_of(rule, judgements) for rule in rules]
    problems = []
    if rules and not history.sources.given:
        problems = _keep_and_recall_counts(store, history, checks)
    present = {conversation.id for conversation in history.conversations}
    counts_only = set()
    for check in checks:
        gone = {row.conversation for row in check.rows} - present
        check.counts_only = len(gone)
        counts_only |= gone
    return Audit(sorted(checks, key=_rank), len(present | counts_only), len(counts_only), faulty, problems)


def _audit_of(rule: AuditedRule, judgements: list[Judgement]) -> CheckAudit:
    check = CheckAudit(rule, rows=[], hits=[])
    for judgement in judgements:
        verdict = judgement.verdicts[rule.id]
        check.undecided += verdict.is_undecided
        if verdict.counts:
            check.rows.append(count(rule, judgement))
            check.hits += _hits(rule, judgement)
    check.hits.sort(key=lambda hit: hit.at)
    return check


def _hits(rule: AuditedRule, judgement: Judgement) -> list[AuditHit]:
    return [
        AuditHit(
            ref=occasion.ref,
            conversation=judgement.conversation.id,
            at=occasion.at,
            person=judgement.conversation.person,
            period=rule.period_at(occasion.at),
            outcome="excused" if rule.is_excused(occasion) else occasion.outcome,
            before_written=rule.is_unwritten_at(occasion.at),
            matched=occasion.matched,
            is_breach=rule.is_breach(occasion),
        )
        for occasion in judgement.verdicts[rule.id].occasions
        if occasion.outcome != "kept"
    ]


def _keep_and_recall_counts(store: Store, history: History, checks: list[CheckAudit]) -> list[str]:
    """Each audit gains the rows of conversations that have gone. The result says what went wrong."""
    try:
        with open_counts(store.project, store.project.home.env) as files:
            problems = take_in_counts_of_0_3(store, files)
            for check in checks:
                fresh = {row.conversation: row for row in check.rows}
                check.rows = list(lasting.recall(files, check.rule, fresh, history).values())
                lasting.keep(files, check.rule, fresh, history)
            return files.problems + problems
    except OSError as error:
        return [f"The counts cannot be kept for when transcripts are deleted: {error}."]


def _rank(check: CheckAudit) -> tuple[int, int, int, str]:
    """The most broken comes first, and of those never broken, the best tried."""
    total = check.total()
    occasions = total.occasions if total.broken else -total.occasions
    return -total.broken, -total.stopped, occasions, check.rule.id
