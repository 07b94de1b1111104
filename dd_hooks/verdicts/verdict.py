"""What the judge finds."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from dd_hooks.checks.finding import Finding
from dd_hooks.engine.subjects import with_subjects
from dd_hooks.engine.text import one_line
from dd_hooks.history.hiding import Hider

# Raise it with any change to what is counted. Kept counts of two methods are never compared.
METHOD = 3
LONGEST_MATCHED = 300

# broken: the deed went through, and stood when the turn ended. That is a breach.
# stopped: a call that would have broken the rule was refused.
# unsure: the transcript does not show whether the deed went through, or whether the run before it passed.
Outcome = Literal["kept", "broken", "stopped", "unsure"]


class Occasion(NamedTuple):
    """A call, or the end of a turn, that gave a rule something to judge."""

    ref: str
    at: str
    outcome: Outcome
    matched: str  # the offending text, or what was owed; empty if the rule was kept


class Verdict(NamedTuple):
    """What one rule makes of one conversation."""

    occasions: list[Occasion]
    is_undecided: bool  # somewhere in the conversation, the check gave no answer

    @property
    def counts(self) -> bool:
        """What could not be checked is never a pass, so an undecided conversation counts only with a hit."""
        if not self.is_undecided:
            return True
        return any(occasion.outcome in ("broken", "stopped") for occasion in self.occasions)


@dataclass
class Hit:
    """Something that the hook would have told the agent, or counted."""

    memory: str
    what: Literal["delivered", "reported", "paused", "watched", "timeout"]
    at: str
    transcript: str
    action: str
    clause: int | None  # None where its check spoke
    early: bool
    ref: str
    conversation: str
    person: str
    matched: str  # the offending text, or the debt
    refused: bool  # the call did not run

    @property
    def only_came_with_a_report(self) -> bool:
        return self.what == "delivered" and self.clause is None


def matched_by(finding: Finding) -> str:
    """The offending text of a finding, or what is owed."""
    if finding.line:  # which may be of a file of today's, in which nothing has been hidden
        return f"{finding.place}: {Hider()(finding.as_written or finding.text)}"
    if finding.is_debt and finding.detail:
        return finding.detail
    return f"{finding.text} {finding.detail}".strip()


def in_brief(text: str, most: int) -> str:
    start = with_subjects(text[: 10 * most])
    return one_line(" ".join(start.split()), most)
