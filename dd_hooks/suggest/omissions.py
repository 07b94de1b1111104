"""Pushes that went out without the project's own lint, test or format command."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from dd_hooks.engine.text import counted
from dd_hooks.memory.format.schema import Fields
from dd_hooks.suggest.lead import Lead, Quotation
from dd_hooks.suggest.past import PastConversation
from dd_hooks.suggest.tasks import PUSH, family_of, is_a_tool
from dd_hooks.suggest.trial import Trial

_NOT_CODE = ("", *".md .txt .rst .json .yml .yaml .toml .lock .mod .sum .log .out".split())
_NAMED_BY = {
    "lint": "lint",
    "test": "test",
    "format": "fmt|format|prettier",
    "type check": "type.?check|type err|mypy|tsc",
}
_TROUBLE = r"fail|error|broke|\bred\b|fix|issue|forg[eo]t|complain"
_LEAST_SHARE_OF_EDITS = 0.15
_MOST_PHRASES = 4


def omission_leads(pasts: list[PastConversation]) -> Iterator[Lead]:
    users = Counter(
        task for past in pasts for task in {ran.task for step in past.steps for ran in step.commands}
    )
    edited = Counter(
        posixpath.splitext(path)[1] for past in pasts for step in past.steps for path in step.changed
    )
    code = {extension: count for extension, count in edited.items() if extension not in _NOT_CODE}
    extensions = tuple(
        each for each, count in code.items() if count >= _LEAST_SHARE_OF_EDITS * sum(code.values())
    )
    pushes = sum(ran.task == PUSH for past in pasts for step in past.steps for ran in step.commands)
    for family in _NAMED_BY:
        tasks = [
            task for task, _ in users.most_common() if task not in ("", PUSH) and family_of(task) == family
        ]
        usual = [task for task in tasks if users[task] > 1][:_MOST_PHRASES] or tasks[:1]
        usual.sort(key=is_a_tool)  # the project's own command first
        if usual and extensions and pushes:
            complaints = [quotation for past in pasts for quotation in _complaints(past, family)[:1]]
            counts = {"pushes": pushes, "complaints": len(complaints)}
            yield Omission(
                "omission", f"{family} before push", 0, counts, "", complaints, _draft(usual, extensions)
            )


class Omission(Lead):
    """Its trial is its evidence."""

    @property
    def family(self) -> str:
        return self.subject.removesuffix(" before push")

    def take(self, trial: Trial) -> bool:
        paused, pushes, complaints = trial.of("paused"), self.counts["pushes"], self.counts["complaints"]
        conversations = len({hit.transcript for hit in paused})
        self.counts |= {"conversations": conversations, "paused": len(paused)}
        self.score = conversations + 3 * min(complaints, conversations)
        share = f"{len(paused)} of {counted(pushes, 'push', 'pushes')}"
        self.trial, evidence = f"would have paused {share}", f"{share} went out without it."
        if complaints:
            evidence += (
                f" People came back with a {self.family} problem in {counted(complaints, 'conversation')}."
            )
        quotations = [Quotation(hit.action.partition(" ")[2], hit.transcript, hit.at[:10]) for hit in paused]
        self.rest_on(evidence, self.quotations or quotations)
        # What is nearly never done before a push, and nobody misses, is not this team's practice.
        is_practice = complaints > 1 or len(paused) <= pushes * (0.9 if self.family == "lint" else 0.6)
        return bool(paused) and conversations + complaints >= 2 and is_practice


def is_covered_by(omissions: list[Omission], lead: Lead) -> bool:
    if isinstance(lead, Omission):  # a lint as a rule covers the format, unless people say otherwise
        has_lint = any(each.family == "lint" for each in omissions)
        return lead.family == "format" and has_lint and not lead.counts["complaints"]
    # People who say that the lint fails are the evidence of that lead.
    quoted = {each.family.split()[0] for each in omissions if each.counts["complaints"]}
    return lead.kind == "request" and not quoted.isdisjoint(lead.words)


def _draft(tasks: list[str], extensions: tuple[str, ...]) -> Fields:
    return {
        "kind": "procedure",
        "title": f"Run `{tasks[0]}` before pushing",
        "body": (
            f"After changing {', '.join(extensions)} files, run `{tasks[0]}` "
            "and mend what it finds, then push."
        ),
        "not_derivable": (
            "The repository has the command, but does not show that pushes keep going out without it."
        ),
        "check": {
            "if_changed": [f"**/*{extension}" for extension in extensions],
            "unless_ran": tasks,
            "before": [PUSH],
            "say": f"Run `{tasks[0]}` first.",
        },
    }


def _complaints(past: PastConversation, family: str) -> list[Quotation]:
    name = f"(?:{_NAMED_BY[family]})"
    pattern = re.compile(
        rf"{name}\w*\W+(\w+\W+){{0,2}}({_TROUBLE})|({_TROUBLE})\w*\W+(\w+\W+){{0,2}}{name}|^\[{name}", re.I
    )
    return [past.quote(step, step.prompt) for step in past.steps if pattern.search(step.prompt[:150])]
