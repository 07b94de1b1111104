"""Findings, and evidence that has changed."""

import os
from dataclasses import dataclass

from starlette.responses import Response

from dd_hooks.engine.errors import Invalid
from dd_hooks.health.evidence import doubtful_memories, stale_evidence
from dd_hooks.health.examine import examine
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.web.page import Page, route
from dd_hooks.web.versions import evidence_version


@route("/health")
def health(page: Page) -> Response:
    page.site.repository(afresh=True)  # so that the pages which this one leads to agree with it
    findings = examine(page.store, os.environ)
    shown, pager = page.paged(findings, 100)
    stale = {each.memory for each in findings if each.code == "evidence_changed"}
    return page.render("health.html", findings=shown, total=len(findings), pager=pager, stale=len(stale))


@dataclass
class Doubt:
    loaded: MemoryFile
    paths: list[str]
    evidence_version: str = ""
    problem: str = ""  # why it cannot be confirmed


@route("/health/evidence")
def evidence(page: Page) -> Response:
    doubtful = doubtful_memories(page.store)
    doubts: dict[str, Doubt] = {}
    for (path, _), memories in sorted(doubtful.items()):
        for loaded in memories:
            doubts.setdefault(loaded.memory.id, Doubt(loaded, [])).paths.append(path)
    shown, pager = page.paged(list(doubts.values()), 50)
    for doubt in shown:
        try:
            doubt.evidence_version = evidence_version(page.store.project, doubt.loaded)
        except Invalid as error:
            doubt.problem = str(error)
    paths = {path for doubt in shown for path in doubt.paths}
    files = stale_evidence(
        {key: each for key, each in doubtful.items() if key[0] in paths}, page.site.repository()
    )
    return page.render("evidence.html", doubts=shown, files=files, pager=pager)
