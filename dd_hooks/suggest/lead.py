"""A memory that may be worth having, with the evidence for it."""

import uuid
from dataclasses import dataclass, field
from typing import Literal

from dd_hooks.engine.credentials import quotable
from dd_hooks.engine.native import digest
from dd_hooks.memory.format.schema import Fields
from dd_hooks.memory.store import slug
from dd_hooks.suggest.trial import Trial

Kind = Literal[
    "request", "error", "omission", "co_change", "revert", "generated", "secret", "package_manager"
]
_MOST_QUOTATIONS = 3


@dataclass(frozen=True)
class Quotation:
    text: str
    source: str
    at: str = ""


@dataclass
class Lead:
    kind: Kind
    subject: str  # what it is about, the same from one run to the next
    score: float
    counts: dict[str, int]
    evidence: str  # the counts in a sentence, free of anything private
    quotations: list[Quotation]
    draft: Fields
    complete: bool = True  # the evidence decides the draft; otherwise it needs judgement
    trial: str = ""  # what the draft would have done in the same transcripts
    words: list[str] = field(default_factory=list)  # a memory that has all of these covers it

    def __post_init__(self) -> None:
        own = {
            "id": str(uuid.uuid5(uuid.NAMESPACE_URL, digest("lead", self.kind, self.subject))),
            "topic": f"{self.kind.replace('_', '-')}/{slug(self.subject) or digest(self.subject)[:8]}",
            "origin": "model_initiated",
        }
        self.draft = own | self.draft
        self.rest_on(self.evidence, self.quotations)

    def rest_on(self, evidence: str, quotations: list[Quotation]) -> None:
        """One quotation from each source is kept, and never a credential."""
        self.evidence = evidence
        self.draft["evidence"] = [{"type": "note", "summary": f"Found by `dd-hooks suggest`. {evidence}"}]
        by_source: dict[str, Quotation] = {}
        for each in quotations:
            by_source.setdefault(each.source, each)
        kept = list(by_source.values())[:_MOST_QUOTATIONS]
        self.quotations = [Quotation(quotable(each.text), each.source, each.at) for each in kept]

    def take(self, trial: Trial) -> bool:
        """Add what its trial shows, and say whether it is still a lead."""
        if self.draft.get("triggers") or "check" in self.draft:
            self.trial = ", and ".join(filter(None, (self.trial, trial.text)))
        self.score += min(len(trial.of("paused", "reported")), 5) if "check" in self.draft else 0
        return True

    def as_json(self) -> Fields:
        shown = {
            name: getattr(self, name) for name in ("kind", "counts", "evidence", "trial", "complete", "draft")
        }
        return {"title": self.draft["title"], **shown, "quotations": list(map(vars, self.quotations))}
