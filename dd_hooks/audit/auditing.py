"""Playing history against every check, live or candidate."""

from dd_hooks.audit.counts import keep_and_recall, moments_of, signs_of_life
from dd_hooks.audit.results import Audit, AuditHit, CheckAudit
from dd_hooks.audit.rules import AuditedRule, audited_rules, watching_index
from dd_hooks.audit.witness import Seen, Witness
from dd_hooks.checks.finding import Finding
from dd_hooks.engine.text import one_line
from dd_hooks.history.reading import History
from dd_hooks.history.records import Progress, no_progress
from dd_hooks.memory.store import Store
from dd_hooks.simulate.replay import looks_for_credentials, matched_by

_LONGEST_MATCHED = 300


def audit(store: Store, history: History, progress: Progress = no_progress) -> Audit:
    rules, faulty = audited_rules(store)
    problems = [
        f'The check of "{title}" is faulty, and is left out. `dd-hooks health` says why.' for title in faulty
    ]
    index, checks = watching_index(store, rules), [CheckAudit(rule, {}, []) for rule in rules]
    unjudgeable = {rule.id for rule in rules if looks_for_credentials(rule.loaded)}
    for conversation in progress(history.conversations if rules else [], "Auditing"):
        steps = list(history.steps(conversation, with_originals=True))
        witness, life = Witness(store.project, index, rules), signs_of_life(steps)
        witness.follow(steps)
        for check in checks:
            seen = witness.seen[check.rule.id]
            # What could not be checked is never a pass.
            if check.rule.id in witness.undecided or check.rule.id in unjudgeable:
                check.undecided += 1
                if not any(each.outcome in ("broken", "stopped") for each in seen):
                    continue
            check.counts[conversation.id] = life + moments_of(seen)
            check.hits += [_hit(check.rule, each) for each in seen if each.findings]
    try:
        gone = keep_and_recall(
            store.project.state, history, {each.rule.definition: each.counts for each in checks}
        )
    except OSError as error:
        gone = {}
        problems.append(f"The counts of deleted transcripts can be neither kept nor used: {error}.")
    for check in checks:
        recalled = gone.get(check.rule.definition, {})
        check.counts, check.counts_only = check.counts | recalled, len(recalled)
        check.hits.sort(key=lambda hit: hit.at)
    counts_only = len({name for counts in gone.values() for name in counts})
    return Audit(sorted(checks, key=_rank), len(history.conversations) + counts_only, counts_only, problems)


def _rank(check: CheckAudit) -> tuple[int, int, int, str]:
    total = check.total()
    return -total.broken, -total.stopped, total.occasions if total.broken else -total.occasions, check.rule.id


def _hit(rule: AuditedRule, seen: Seen) -> AuditHit:
    record, matched = seen.record, "; ".join(dict.fromkeys(map(_in_words, seen.findings)))
    return AuditHit(
        ref=record.ref,
        conversation=record.conversation,
        at=record.at,
        person=record.person,
        period="since" if rule.is_live_at(record.at) else "before",
        outcome=seen.outcome,
        before_written=rule.is_unwritten_at(record.at),
        matched=one_line(" ".join(matched.split()), _LONGEST_MATCHED),
    )


def _in_words(finding: Finding) -> str:
    if finding.detail:
        return f"{one_line(finding.place, 60)}: {finding.detail}"
    return matched_by(finding)
