"""Errors that come back in separate conversations, and what then worked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from dd_hooks.engine.credentials import quotable
from dd_hooks.engine.phrases import base_name
from dd_hooks.engine.text import counted
from dd_hooks.memory.format.schema import Fields
from dd_hooks.memory.repeats.requests import rough_stem
from dd_hooks.suggest.lead import Lead, Quotation
from dd_hooks.suggest.past import CommandRun, PastConversation, PastStep

_STEPS_TO_A_REMEDY = 8
_ALL_THE_TIME = 0.5  # of all commands
_PLAIN = re.compile(r"[A-Za-z-][\w-]{0,24}")


@dataclass
class _Seen:
    step: PastStep
    quotation: Quotation
    remedies: set[str]  # the words that a like command had, when it next went through


def error_leads(pasts: list[PastConversation]) -> Iterator[Lead]:
    by_phrase: dict[str, list[_Seen]] = defaultdict(list)
    for past in pasts:
        for at, step in enumerate(past.steps):
            following = past.steps[at + 1 : at + 1 + _STEPS_TO_A_REMEDY] if step.errors else []
            for phrase, line in step.errors.items():
                by_phrase[phrase].append(
                    _Seen(step, past.quote(step, line), _remedies(step, phrase, following))
                )
    commands = sum(bool(step.commands) for past in pasts for step in past.steps)
    leads = [(lead, seen) for phrase, seen in by_phrase.items() if (lead := _lead(phrase, seen, commands))]
    explained: set[int] = set()
    for lead, seen in sorted(leads, key=lambda pair: -pair[0].score):
        # One failure often prints several lines.
        if sum(id(each.step) in explained for each in seen) <= len(seen) / 2:
            explained.update(id(each.step) for each in seen)
            yield lead


def _remedies(failed: PastStep, phrase: str, following: list[PastStep]) -> set[str]:
    typed = {_shape(word) for ran in failed.commands for word in ran.words}
    for step in following:
        if step.changed and not step.commands:  # the code was mended, and not the command
            break
        if step.failed or phrase in step.errors:
            continue
        for ran in step.commands:
            if any(_is_like(ran, earlier) for earlier in failed.commands):
                return {_shape(word) for word in ran.words} - typed - {""}
    return set()


def _is_like(one: CommandRun, other: CommandRun) -> bool:
    """One command, give or take its settings, its options or its runner."""
    ours, theirs = (
        [base_name(word) for word in ran.words if not word.startswith("-") and "=" not in word]
        for ran in (one, other)
    )
    return len(set(ours) & set(theirs)) >= max(min(2, len(theirs)), len(theirs) / 2, 1)


def _shape(word: str) -> str:
    """A flag, a setting or a plain word, without any value that could be private."""
    name, equals, value = word.partition("=")
    if not _PLAIN.fullmatch(name.replace(".", "") if equals else name):
        return ""
    if not equals:
        return name
    is_harmless = re.fullmatch("[a-z]{1,8}|[0-9]", value) and quotable(word) == word
    return f"{name}={value if is_harmless else '…'}"


def _lead(phrase: str, seen: list[_Seen], commands: int) -> Lead | None:
    sources = {each.quotation.source for each in seen}
    backing = Counter(
        word for word, _ in {(word, each.quotation.source) for each in seen for word in each.remedies}
    )
    remedy = sorted(word for word, count in backing.items() if count >= max(2, len(sources) / 3))[:4]
    if len(sources) < (2 if remedy else 3) or len(seen) > max(20, _ALL_THE_TIME * commands):
        return None
    ((tool, _),) = Counter(each.step.tool for each in seen).most_common(1)
    triggers: list[Fields] = []
    if tool.startswith("mcp__"):
        triggers = [{"on": ["run"], "commands": [tool]}]
    elif any(each.step.commands for each in seen):
        triggers = [{"on": ["output"], "keywords": [phrase[:100]]}]
    advice = (
        f"The command went through once it had `{'`, `'.join(remedy)}`."
        if remedy
        else "What mends it is not yet known."
    )
    draft = {
        "kind": "trap",
        "title": f'A known error: "{phrase}"',
        "body": f"This error keeps coming back here. {advice}",
        "not_derivable": "It shows only when the command is run.",
        "triggers": triggers,
    }
    counts = {"conversations": len(sources), "times": len(seen)}
    evidence = f"It came up {counted(len(seen), 'time')}, in {counted(len(sources), 'conversation')}."
    weight = 0.7 if triggers else 0.2
    if remedy:
        weight = 1.5
    lead = Lead(
        "error", phrase, weight * len(sources), counts, evidence, [each.quotation for each in seen], draft
    )
    lead.complete = bool(remedy and triggers)
    lead.words = [rough_stem(word.strip(":")) for word in phrase.split()]
    if not triggers:
        lead.trial = f"no trigger can see an error of the {tool} tool"
    return lead
