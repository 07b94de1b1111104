"""The checks to audit, with the dates that part their history."""

import json
from dataclasses import dataclass, replace

from dd_hooks.checks.form import forms_of
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.native import digest
from dd_hooks.history.sources import in_utc
from dd_hooks.memory.format.schema import LIVE, Memory
from dd_hooks.memory.indexing import index_of
from dd_hooks.memory.learned import WrittenRule, learned_of
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store
from dd_hooks.memory.topics import on_topic_of
from dd_hooks.state.index import IDS, Index
from dd_hooks.state.shapes import Summary

_WAS_LIVE = (*LIVE, "superseded")
_NO_BEARING_ON_BREACHES = {"say", "enforce", "when", "examples"}


@dataclass
class AuditedRule:
    loaded: MemoryFile
    check: Check  # as one that only watches
    definition: str  # changes with whatever decides what is a breach
    source: WrittenRule | None
    live_since: str | None  # None for a candidate; empty if no date is on record

    @property
    def id(self) -> str:
        return self.loaded.memory.id

    @property
    def has_occasions(self) -> bool:
        return all(form.has_occasions for form in forms_of(self.check))

    @property
    def written(self) -> str:
        return in_utc(self.source.written) if self.source else ""

    def is_live_at(self, time: str) -> bool:
        return self.live_since is not None and time >= self.live_since

    def is_unwritten_at(self, time: str) -> bool:
        return bool(time) and time < self.written


def audited_rules(store: Store) -> tuple[list[AuditedRule], list[str]]:
    """The live checks and the candidates; and the titles of those that are faulty."""
    summaries, rules, faulty = store.summaries(), [], []
    with store.index() as index:
        in_force = set(index.table(IDS))
    for summary in summaries:
        if not (summary["has_check"] and (summary["id"] in in_force or summary["status"] == "candidate")):
            continue
        loaded = store.load(summary)
        check, written, learned = loaded.rule["check"], loaded.memory.check, learned_of(loaded.memory)
        if check is None or written is None:
            faulty.append(summary["title"])
            continue
        keys = written.model_dump(mode="json", exclude_defaults=True, exclude=_NO_BEARING_ON_BREACHES)
        rules.append(
            AuditedRule(
                loaded,
                {**check, "enforce": "watch", "is_immediate": False},
                digest(json.dumps(keys, sort_keys=True), check["package"], check["topic"]),
                learned.source if learned else None,
                _first_live(store, summary, summaries) if loaded.memory.live else None,
            )
        )
    return rules, faulty


def watching_index(store: Store, rules: list[AuditedRule]) -> Index:
    """No check in it stops a call, and none replaces another, so each sees all that really happened."""
    apart = [
        replace(
            each.loaded,
            memory=each.loaded.memory.model_copy(
                update={"topic": each.id, "status": "active", "replaces": None}
            ),
            rule={**each.loaded.rule, "topic": each.id, "clauses": [], "evidence": [], "check": each.check},
        )
        for each in rules
    ]
    return index_of(apart, {**store.config.settings(), "guard": "off", "auto_accept": True})


def _first_live(store: Store, summary: Summary, summaries: list[Summary]) -> str:
    """Of any check on its topic, and of those that it revises under a former name."""
    by_id = {each["id"]: each for each in summaries}
    lineage, waiting = {}, on_topic_of(summary, summaries)
    while waiting:
        each = waiting.pop()
        lineage[each["id"]] = each
        if each["replaces"] in by_id and each["replaces"] not in lineage:
            waiting.append(by_id[each["replaces"]])
    dates = (_went_live(store.load(each).memory) for each in lineage.values() if each["has_check"])
    return min(filter(None, dates), default="")


def _went_live(memory: Memory) -> str:
    """Empty if it never did, as a rejected candidate, or does not say when."""
    if accepted := in_utc(memory.first_accepted):
        return accepted
    was_live = memory.status in _WAS_LIVE or _noted(memory, "archived", "from") in _WAS_LIVE
    return in_utc(memory.created) if was_live else ""


def _noted(memory: Memory, note: str, key: str) -> str:
    fields = (memory.review.model_extra or {}).get(note)
    return str(fields.get(key, "")) if isinstance(fields, dict) else ""
