"""All that a person needs in order to decide on one memory."""

from __future__ import annotations

import os
from dataclasses import dataclass

from dd_hooks.memory.capture import duplicate_findings
from dd_hooks.memory.format.schema import Evidence, Fields
from dd_hooks.memory.format.toml_form import difference, to_toml
from dd_hooks.memory.health.examine import memory_findings
from dd_hooks.memory.health.findings import Finding
from dd_hooks.memory.health.triggers import all_globs, files_reached, trigger_findings
from dd_hooks.memory.lifecycle import disputes_of
from dd_hooks.memory.loading import Loaded
from dd_hooks.memory.showing import block, check_text, clause_text, origin, revised_by
from dd_hooks.state.files import evidence_changed
from dd_hooks.web.page import Page


@dataclass
class Card:
    loaded: Loaded
    block: str
    triggers: list[tuple[str, list[str] | None]]  # each clause, and the files that it reaches if it names any
    evidence: list[tuple[Evidence, str]]
    check: str
    meaning: str  # of the check
    disputes: list[Fields]
    findings: list[Finding]
    revises: Loaded | None
    difference: list[str]
    origin: str  # empty for the project's own


def cards(page: Page, memories: list[Loaded]) -> list[Card]:
    store, repository = page.store, page.site.repository()
    reach = repository.reach(glob for loaded in memories for glob in all_globs(loaded))
    findings = trigger_findings(
        [each for each in memories if each.source.is_about_this_project], repository
    ) + duplicate_findings(memories, page.summaries)
    findings += [finding for loaded in memories for finding in memory_findings(loaded, repository)]

    def card(loaded: Loaded) -> Card:
        memory, old = loaded.memory, revised_by(store, loaded, page.summaries)
        clauses = zip(memory.triggers, loaded.rule["clauses"], strict=True)
        return Card(
            loaded,
            block(store, loaded),
            [
                (clause_text(source), files_reached(clause, reach) if source.paths else None)
                for source, clause in clauses
            ],
            [
                (each, _state(os.path.join(store.root, loaded.source.package).rstrip(os.sep), each))
                for each in memory.evidence
            ],
            to_toml(loaded.fields, ("check",)).removeprefix("[check]\n"),
            check_text(memory.check),
            disputes_of(memory),
            [
                finding
                for finding in findings
                if finding.memory == memory.id and finding.code != "not_derivable_missing"
            ],
            old,
            difference(old.fields, loaded.fields) if old else [],
            origin(loaded, page.summaries),
        )

    return list(map(card, memories))


def _state(root: str, evidence: Evidence) -> str:
    if evidence.type != "file" or not evidence.sha256:
        return ""
    if not os.path.exists(os.path.join(root, evidence.path)):
        return "missing"
    return "changed" if evidence_changed(root, evidence.path, evidence.sha256.lower()) else "unchanged"
