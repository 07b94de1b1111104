"""A draft's trial as a model may see it. The trial itself is run on the whole of history."""

import re
from dataclasses import replace

from dd_hooks.learn.trial import Trial, hit_in_time
from dd_hooks.learn.withholding.history import WithheldHistory
from dd_hooks.learn.withholding.quotes import WITHHELD
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.simulate.replay import Hit

_NOT_TRIED = "Text that is withheld is not matched, and its hits are not counted here."
_KEYS_WITH_A_PATTERN = ("if_content", "unless_content", "if_command", "unless_command")


def withheld_trial(trial: Trial, draft: MemoryFile, history: WithheldHistory) -> Trial:
    """A draft that matches text loses its hits on withheld text, or their number would give that away."""
    if not history.files.checks:
        return trial
    conversations = {conversation.id: conversation for conversation in history.conversations}
    hits = []
    for hit in trial.hits:
        withheld = history.withheld_in(conversations[hit.conversation])
        changed = withheld.changes.get(hit.ref, {})
        is_quoting = any(quotes.are_in(f"{hit.action}\n{hit.matched}") for quotes in withheld.quotes)
        is_text_withheld = "text" in changed and _rests_on_its_step(hit, draft)
        is_output_withheld = "output" in changed and _is_fired_by_output(hit, draft)
        if not (is_text_withheld or is_output_withheld or is_quoting or _shows_a_file(hit, history)):
            hits.append(hit)
        elif not (is_output_withheld or _matches_text(draft)):
            action = hit.action.partition(" ")[0] if is_text_withheld or is_quoting else hit.action
            hits.append(replace(hit, action=action, matched=WITHHELD))
    cited = filter(None, map(history.get, trial.timing))
    timing = {moment.ref: hit_in_time(moment, hits, history) for moment in cited}
    return replace(trial, hits=hits, timing=timing)


def trial_summary(trial: Trial, draft: MemoryFile, history: WithheldHistory) -> list[str]:
    """The note does not depend on whether any hit was left out."""
    if history.files.checks and _matches_text(draft):
        return [*trial.summary(), _NOT_TRIED]
    return trial.summary()


def _matches_text(draft: MemoryFile) -> bool:
    check = draft.memory.check
    if check and any(key in check.given for key in _KEYS_WITH_A_PATTERN):
        return True
    triggers = draft.fields.get("triggers") or []
    return any(key in trigger for trigger in triggers for key in ("keywords", "symbols", "commands", "not"))


def _rests_on_its_step(hit: Hit, draft: MemoryFile) -> bool:
    """What is reported as a turn ends has the reply's ref, though few checks look at the reply."""
    check = draft.memory.check
    is_at_an_end = hit.action.startswith(("Stop", "SubagentStop"))
    return not is_at_an_end or (check is not None and "reply" in str(check.given))


def _is_fired_by_output(hit: Hit, draft: MemoryFile) -> bool:
    return hit.clause is not None and "output" in draft.rule["clauses"][hit.clause]["on"]


def _shows_a_file(hit: Hit, history: WithheldHistory) -> bool:
    place = re.match(r"(.+?)(?::\d+)?: ", hit.matched)
    return place is not None and history.files.has(place[1], history.files.project.root)
