"""The rules to audit, with the dates that part their history."""

from dataclasses import dataclass
from typing import Literal

from dd_hooks.checks.form import forms_of
from dd_hooks.history.sources import in_utc
from dd_hooks.memory.format.schema import LIVE, Memory
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store
from dd_hooks.memory.topics import on_topic_of
from dd_hooks.state.index import IDS
from dd_hooks.state.shapes import Summary
from dd_hooks.verdicts.rules import JudgedRule, judged_rule

_WAS_LIVE = (*LIVE, "superseded")


@dataclass
class AuditedRule(JudgedRule):
    live_since: str | None  # None for a candidate; empty if no date is on record
    lineage: set[str]  # its id, and those of the rules that were live in its place
    wordings: set[str]  # of all those, as they now stand

    @property
    def has_occasions(self) -> bool:
        return all(form.has_occasions for form in forms_of(self.check))

    def period_at(self, time: str) -> Literal["before", "since"]:
        if self.live_since is None or time < self.live_since:
            return "before"
        return "since"


def audited_rules(store: Store) -> tuple[list[AuditedRule], list[str]]:
    """The live rules and the candidates; and the titles of those whose checks are faulty."""
    summaries = store.summaries()
    with store.index() as index:
        in_force = set(index.table(IDS))
    rules = []
    faulty = []
    for summary in summaries:
        if not (summary["has_check"] and (summary["id"] in in_force or summary["status"] == "candidate")):
            continue
        rule = judged_rule(store.load(summary))
        if rule is None:
            faulty.append(summary["title"])
        elif rule.loaded.memory.live:
            rules.append(_live_rule(rule, _lineage(store, summary, summaries)))
        else:
            rules.append(
                AuditedRule(**vars(rule), live_since=None, lineage={rule.id}, wordings={rule.wording})
            )
    return rules, faulty


def _live_rule(rule: JudgedRule, lineage: list[MemoryFile]) -> AuditedRule:
    once_live = [loaded for loaded in lineage if _went_live(loaded.memory) is not None]
    dates = filter(None, (_went_live(loaded.memory) for loaded in once_live))
    return AuditedRule(
        **vars(rule),
        live_since=min(dates, default=""),
        lineage={loaded.memory.id for loaded in once_live},
        wordings={former.wording for former in map(judged_rule, once_live) if former},
    )


def _lineage(store: Store, summary: Summary, summaries: list[Summary]) -> list[MemoryFile]:
    """The rules on its topic, and those that they revise under a former name."""
    by_id = {each["id"]: each for each in summaries}
    found = {}
    waiting = on_topic_of(summary, summaries)
    while waiting:
        relative = waiting.pop()
        found[relative["id"]] = relative
        if relative["replaces"] in by_id and relative["replaces"] not in found:
            waiting.append(by_id[relative["replaces"]])
    return [store.load(relative) for relative in found.values() if relative["has_check"]]


def _went_live(memory: Memory) -> str | None:
    """None if it never did, as a rejected candidate; empty if it does not say when."""
    if accepted := in_utc(memory.first_accepted):
        return accepted
    archived = (memory.review.model_extra or {}).get("archived")
    former_status = archived.get("from") if isinstance(archived, dict) else None
    if memory.status in _WAS_LIVE or former_status in _WAS_LIVE:
        return in_utc(memory.created)
    return None
