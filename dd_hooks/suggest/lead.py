"""A memory that may be worth having, with the evidence for it."""

import uuid
from dataclasses import dataclass
from typing import Literal

from dd_hooks.engine.credentials import quotable
from dd_hooks.engine.native import digest
from dd_hooks.engine.text import counted
from dd_hooks.memory.format.schema import Fields
from dd_hooks.memory.store import slug
from dd_hooks.verdicts.trial import Trial

Kind = Literal["error", "omission", "co_change", "generated", "secret", "package_manager"]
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
    trial: str = ""  # what the draft would have done in the same transcripts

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
        self.trial = ", and ".join(filter(None, (self.trial, _in_words(trial))))
        self.score += min(len(trial.hits_of("paused", "reported")), 5)
        return True

    def as_json(self) -> Fields:
        shown = {name: getattr(self, name) for name in ("kind", "counts", "evidence", "trial", "draft")}
        quotations = list(map(vars, self.quotations))
        return {"title": self.draft["title"], **shown, "complete": True, "quotations": quotations}


def _in_words(trial: Trial) -> str:
    """What the draft would have done; empty if there was nothing to try it on."""
    if not trial.conversations:
        return ""
    everything = counted(trial.conversations, "conversation")
    deeds = []
    if paused := trial.hits_of("paused"):
        deeds.append(f"paused {counted(len(paused), 'call')}")
    if reported := trial.hits_of("reported"):
        deeds.append(f"reported {counted(len(reported), 'violation')}")
    if deeds:
        return f"would have {' and '.join(deeds)}"
    if reached := trial.counts().delivered_in:
        return f"would have been delivered in {reached} of {everything}"
    return f"would have said nothing in {everything}"
