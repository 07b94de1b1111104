"""Excused moments and real breaches are a rule's tests. A revision is tried on them."""

from dd_hooks.history.reading import History
from dd_hooks.history.records import Progress, no_progress
from dd_hooks.memory.learned import RevisionTrial
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store
from dd_hooks.verdicts.judge import judge
from dd_hooks.verdicts.rules import JudgedRule, judged_rule
from dd_hooks.verdicts.verdict import Occasion


def try_revision(
    store: Store, history: History, old: MemoryFile | None, new: MemoryFile, progress: Progress = no_progress
) -> RevisionTrial | None:
    """None unless both have a check, and the two differ."""
    before = judged_rule(old) if old else None
    after = judged_rule(new)
    if before is None or after is None or before.wording == after.wording:
        return None
    still_broken = {occasion.ref for occasion in _broken(store, history, after, progress)}
    trial = RevisionTrial()
    for occasion in _broken(store, history, before, progress):
        is_spared = occasion.ref not in still_broken
        if occasion.ref in before.excused:
            (trial.spares if is_spared else trial.still_flags).append(occasion.ref)
        elif before.is_breach(occasion):
            trial.real_breaches += 1
            if is_spared:
                trial.loses.append(occasion.ref)
    return trial


def _broken(store: Store, history: History, rule: JudgedRule, progress: Progress) -> list[Occasion]:
    judgements = judge(store, history, [rule], progress=progress).judgements
    occasions = (occasion for judgement in judgements for occasion in judgement.verdicts[rule.id].occasions)
    return [occasion for occasion in occasions if occasion.outcome == "broken"]
