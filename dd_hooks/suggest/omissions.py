"""Pushes that went out without the project's own lint, test or format command."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from dd_hooks.engine.text import counted
from dd_hooks.suggest.lead import Lead, Quotation
from dd_hooks.suggest.past import PastConversation
from dd_hooks.suggest.tasks import PUSH, family_of, is_a_tool

_NOT_CODE = (
    "",
    ".md",
    ".txt",
    ".rst",
    ".json",
    ".yml",
    ".yaml",
    ".toml",
    ".lock",
    ".mod",
    ".sum",
    ".log",
    ".out",
)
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
    has_lint = False
    for family in _NAMED_BY:
        tasks = [
            task for task, _ in users.most_common() if task not in ("", PUSH) and family_of(task) == family
        ]
        usual = [task for task in tasks if users[task] > 1][:_MOST_PHRASES] or tasks[:1]
        usual.sort(key=is_a_tool)  # the project's own command first
        lead = _lead(pasts, family, usual, extensions) if usual and extensions else None
        # A lint as a rule covers the format, unless people say otherwise.
        if lead and not (family == "format" and has_lint and not lead.counts["complaints"]):
            has_lint = has_lint or family == "lint"
            yield lead


def _lead(
    pasts: list[PastConversation], family: str, tasks: list[str], extensions: tuple[str, ...]
) -> Lead | None:
    pushes = [(past, quotation) for past in pasts for quotation in _pushes(past, tasks, extensions)]
    paused = [quotation for _, quotation in pushes if quotation]
    complaints = [quotation for past in pasts for quotation in _complaints(past, family)[:1]]
    conversations = len({quotation.source for quotation in paused})
    # What is nearly never done before a push, and nobody misses, is not this team's practice.
    is_practice = len(complaints) > 1 or len(paused) <= len(pushes) * (0.9 if family == "lint" else 0.6)
    if not paused or conversations + len(complaints) < 2 or not is_practice:
        return None
    evidence = f"{len(paused)} of {counted(len(pushes), 'push', 'pushes')} went out without it."
    if complaints:
        evidence += (
            f" People came back with a {family} problem in {counted(len(complaints), 'conversation')}."
        )
    check = {
        "if_changed": [f"**/*{extension}" for extension in extensions],
        "unless_ran": tasks,
        "before": [PUSH],
        "say": f"Run `{tasks[0]}` first.",
    }
    draft = {
        "kind": "procedure",
        "title": f"Run `{tasks[0]}` before pushing",
        "body": (
            f"After changing {', '.join(extensions)} files, run `{tasks[0]}` "
            "and mend what it finds, then push."
        ),
        "not_derivable": (
            "The repository has the command, but does not show that pushes keep going out without it."
        ),
        "check": check,
    }
    counts = {
        "conversations": conversations,
        "pushes": len(pushes),
        "paused": len(paused),
        "complaints": len(complaints),
    }
    trial = f"would have paused {len(paused)} of {counted(len(pushes), 'push', 'pushes')}"
    score = conversations + 3 * min(len(complaints), conversations)
    return Lead(
        "omission", f"{family} before push", score, counts, evidence, complaints or paused, draft, trial=trial
    )


def _pushes(
    past: PastConversation, tasks: list[str], extensions: tuple[str, ...]
) -> Iterator[Quotation | None]:
    """For each push, a quotation if the obligation would have paused it."""
    is_owed = False
    for step in past.steps:
        later = list(step.changed)
        for ran in step.commands:
            is_owed = is_owed or any(path.endswith(extensions) for path in ran.changed_before)
            del later[: len(ran.changed_before)]
            if ran.task == PUSH:
                yield past.quote(step, " ".join(ran.words)) if is_owed else None
            if ran.task == PUSH or (ran.task in tasks and ran.counts_as_done):
                is_owed = False
        is_owed = is_owed or any(path.endswith(extensions) for path in later)


def _complaints(past: PastConversation, family: str) -> list[Quotation]:
    name = f"(?:{_NAMED_BY[family]})"
    pattern = re.compile(
        rf"{name}\w*\W+(\w+\W+){{0,2}}({_TROUBLE})|({_TROUBLE})\w*\W+(\w+\W+){{0,2}}{name}|^\[{name}", re.I
    )
    return [past.quote(step, step.prompt) for step in past.steps if pattern.search(step.prompt[:150])]
