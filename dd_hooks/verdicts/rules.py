"""A rule as history is judged by it."""

import json
from dataclasses import dataclass, replace
from typing import Protocol

from dd_hooks.engine.compiled import Check
from dd_hooks.engine.native import digest
from dd_hooks.history.hiding import Hider
from dd_hooks.history.sources import in_utc
from dd_hooks.memory.excuses import excuses_of, inheriting_excuses
from dd_hooks.memory.indexing import index_of
from dd_hooks.memory.learned import WrittenRule, learned_of
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.showing import revised_by
from dd_hooks.memory.store import Store

_NO_BEARING_ON_BREACHES = {"say", "enforce", "when", "examples"}


class Counted(Protocol):
    """An occasion, or what is left of one once its transcript has gone."""

    @property
    def ref(self) -> str: ...
    @property
    def at(self) -> str: ...
    @property
    def outcome(self) -> str: ...


@dataclass
class JudgedRule:
    loaded: MemoryFile
    check: Check  # as one that only watches
    wording: str  # a digest that changes with whatever decides what is a breach
    source: WrittenRule | None
    excused: set[str]  # the refs of the breaches of which a person said that they were fine

    @property
    def id(self) -> str:
        return self.loaded.memory.id

    @property
    def written(self) -> str:
        """When its line of an instruction file was; empty if it has none, or git cannot tell."""
        return in_utc(self.source.written) if self.source else ""

    def is_unwritten_at(self, time: str) -> bool:
        return bool(time) and time < self.written

    def is_excused(self, occasion: Counted) -> bool:
        return occasion.outcome == "broken" and occasion.ref in self.excused

    def is_breach(self, occasion: Counted) -> bool:
        """Every figure that speaks of breaches asks here."""
        if occasion.outcome != "broken" or self.is_excused(occasion):
            return False
        return not self.is_unwritten_at(occasion.at)


def judged_rule(loaded: MemoryFile) -> JudgedRule | None:
    """None for a memory that has no check, or a faulty one."""
    check = loaded.rule["check"]
    if check is None or loaded.memory.check is None:
        return None
    keys = loaded.memory.check.model_dump(mode="json", exclude_defaults=True, exclude=_NO_BEARING_ON_BREACHES)
    learned = learned_of(loaded.memory)
    return JudgedRule(
        loaded,
        check={**check, "enforce": "watch", "is_immediate": False},
        wording=digest(json.dumps(keys, sort_keys=True), check["package"], check["topic"]),
        source=learned.source if learned else None,
        excused={excuse.ref for excuse in excuses_of(loaded.memory)},
    )


def as_it_would_go_live(store: Store, loaded: MemoryFile) -> MemoryFile:
    """A candidate revision has the excuses of the rule that it would supersede."""
    return inheriting_excuses(loaded, rule_revised_by(store, loaded))


def rule_revised_by(store: Store, loaded: MemoryFile) -> MemoryFile | None:
    return revised_by(store, loaded, store.summaries()) if loaded.memory.status == "candidate" else None


def looks_for_credentials(loaded: MemoryFile) -> bool:
    """History hides those, so it cannot show whether such a check was kept."""
    check = loaded.memory.check
    if check is None or check.examples is None:
        return False
    violates = check.examples.violates
    samples = [violates] if isinstance(violates, str) else violates
    return any(Hider()(sample) != sample for sample in samples)


def watching_index(store: Store, rules: list[JudgedRule]) -> bytes:
    """No check in it stops a call, and none replaces another, so each sees all that really happened."""
    memories = []
    for rule in rules:
        memory = rule.loaded.memory.model_copy(
            update={"topic": rule.id, "status": "active", "replaces": None}
        )
        compiled = rule.loaded.rule.copy()
        compiled.update({"topic": rule.id, "clauses": [], "evidence": [], "check": rule.check})
        memories.append(replace(rule.loaded, memory=memory, rule=compiled))
    return index_of(memories, {**store.config.settings(), "guard": "off", "auto_accept": True}).content()
