"""Pushes or commits that went out without the project's own lint, test, type check or format command."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from dd_hooks.engine.text import counted
from dd_hooks.memory.format.schema import Fields
from dd_hooks.memory.samples import is_a_sample
from dd_hooks.suggest.lead import Lead, Quotation
from dd_hooks.suggest.past import PastConversation
from dd_hooks.suggest.tasks import Routine
from dd_hooks.suggest.tools import TOOLS
from dd_hooks.verdicts.trial import Trial


@dataclass(frozen=True)
class Moment:
    command: str
    noun: str
    plural: str
    gerund: str


PUSH = Moment("git push", "push", "pushes", "pushing")
COMMIT = Moment("git commit", "commit", "commits", "committing")
_CODE = {extension for tool in TOOLS for extension in tool.extensions}
_LEAST_SHARE_OF_EDITS = 0.05
_MOST_ENTRIES = 12
# Beyond these shares of the occasions, going without is the team's practice, and no slip.
_MOST_OFTEN_LEFT_OUT, _MOST_OFTEN_LEFT_TO_CI = 0.6, 0.9


def phrases_of(routines: list[Routine]) -> set[str]:
    return {PUSH.command, COMMIT.command, *(phrase for routine in routines for phrase in routine.spellings)}


def omission_leads(pasts: list[PastConversation], routines: list[Routine]) -> Iterator[Lead]:
    users = Counter(phrase for past in pasts for phrase in {each for call in past.calls for each in call.ran})
    # Where people do the pushing, the commit is the last that the agent sees of its work.
    moment = PUSH if users[PUSH.command] >= users[COMMIT.command] / 3 else COMMIT
    times = sum(moment.command in call.ran for past in pasts for call in past.calls)
    passed = {phrase for past in pasts for call in past.calls if not call.failed for phrase in call.ran}
    for routine in routines:
        extensions = _extensions(pasts, routine)
        if routine.is_in_a_git_hook or passed.isdisjoint(routine.spellings) or not extensions:
            continue
        others = sorted(routine.spellings[1:], key=lambda phrase: -users[phrase])
        draft = _draft(routine, [routine.command, *others][:_MOST_ENTRIES], extensions, moment)
        if occasions := sum(_occasions(past, moment, extensions) for past in pasts):
            yield Omission(routine, moment, times, occasions, draft)


class Omission(Lead):
    """Its trial is its evidence."""

    def __init__(self, routine: Routine, moment: Moment, times: int, occasions: int, draft: Fields) -> None:
        self.routine, self._moment, self._occasions = routine, moment, occasions
        subject = f"{routine.family} before {moment.noun}"
        super().__init__("omission", subject, 0, {moment.plural: times}, "", [], draft)

    def take(self, trial: Trial) -> bool:
        moment = self._moment
        paused = trial.hits_of("paused")
        counts = trial.counts()
        conversations = counts.breached_in
        self.counts |= {"conversations": conversations, "paused": len(paused)}
        self.score = 4 + conversations
        all_times = counted(self.counts[moment.plural], moment.noun, moment.plural)
        self.trial = f"would have paused {len(paused)} of {all_times}"
        evidence = (
            f"{counts.breaches} of {all_times} had changes that it had not passed, "
            f"in {counted(conversations, 'conversation')}.{' CI runs it.' * self.routine.is_in_ci}"
        )
        self.rest_on(
            evidence, [Quotation(hit.action.partition(" ")[2], hit.transcript, hit.at[:10]) for hit in paused]
        )
        # Tests may be left to CI on purpose, as they are slow. The rest take moments.
        should_be_run = self.routine.is_in_ci and self.routine.family != "test"
        most = _MOST_OFTEN_LEFT_TO_CI if should_be_run else _MOST_OFTEN_LEFT_OUT
        return conversations >= 2 and len(paused) <= most * self._occasions


def _extensions(pasts: list[PastConversation], routine: Routine) -> tuple[str, ...]:
    """Of the code that agents change, and that the routine looks at."""
    paths = (path for past in pasts for call in past.calls for path in call.changed if not is_a_sample(path))
    edits = Counter(extension for path in paths if (extension := posixpath.splitext(path)[1]) in _CODE)
    looked_at = {extension for tool in routine.tools for extension in tool.extensions} or _CODE
    least = _LEAST_SHARE_OF_EDITS * edits.total()
    return tuple(sorted(each for each, count in edits.items() if each in looked_at and count >= least))


def _occasions(past: PastConversation, moment: Moment, extensions: tuple[str, ...]) -> int:
    """How often the moment came with changes to such files since it last did."""
    count, has_changes = 0, False
    for call in past.calls:
        has_changes |= any(path.endswith(extensions) for path in call.changed)
        if has_changes and moment.command in call.ran:
            count, has_changes = count + 1, False
    return count


def _draft(routine: Routine, spellings: list[str], extensions: tuple[str, ...], moment: Moment) -> Fields:
    command = routine.command
    return {
        "kind": "procedure",
        "title": f"Run `{command}` before {moment.gerund}",
        "body": (
            f"After changing {' or '.join(extensions)} files, run `{command}` and mend what it finds, "
            f"then {moment.noun}.{' CI runs it too.' * routine.is_in_ci}"
        ),
        "not_derivable": f"The repository does not show that {moment.plural} keep going without it.",
        "check": {
            "if_changed": [f"**/*{extension}" for extension in extensions],
            **({"skip": ["comments"]} if routine.family == "test" else {}),  # a linter reads comments
            "unless_ran": spellings,
            "before": [moment.command],
            "say": f"Run `{command}` first.",
        },
    }
