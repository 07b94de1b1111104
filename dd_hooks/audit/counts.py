"""What is counted of a conversation. It has no text, and so it may outlast the transcript."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from dd_hooks.audit.rules import AuditedRule
from dd_hooks.engine.native import digest
from dd_hooks.history.reading import History
from dd_hooks.verdicts.cached import Judgement
from dd_hooks.verdicts.verdict import METHOD


class CountedEvent(NamedTuple):
    at: str
    ref: str  # empty where it only shows that the conversation was going on
    outcome: Literal["", "kept", "broken", "stopped"]  # empty if it is no occasion


class CountRow(BaseModel):
    """One conversation, as one rule counted it."""

    conversation: str
    wording: str  # of the rule
    method: int
    events: list[CountedEvent]
    opening: str = ""  # the ref of its first step, which a fork has too
    subagents: list[str] = []  # a digest for each whose transcript was judged with it

    def is_current_for(self, rule: AuditedRule) -> bool:
        return self.wording == rule.wording and self.method == METHOD


def count(rule: AuditedRule, judgement: Judgement, history: History) -> CountRow:
    """A rule without occasions of its own could be broken whenever a conversation is going on."""
    events = [CountedEvent(at, "", "" if rule.has_occasions else "kept") for at in judgement.active_at]
    for occasion in judgement.verdicts[rule.id].occasions:
        if occasion.outcome != "unsure":
            events.append(CountedEvent(occasion.at, occasion.ref, occasion.outcome))
    return CountRow(
        conversation=judgement.conversation.id,
        wording=rule.wording,
        method=METHOD,
        events=events,
        opening=history.opening_of(judgement.conversation),
        subagents=sorted(map(digest, history.subagents_of(judgement.conversation))),
    )
