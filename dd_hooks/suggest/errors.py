"""Commands that fail in separate conversations, and pass each time after the same small change."""

from collections import defaultdict
from collections.abc import Iterator

from dd_hooks.engine.text import counted
from dd_hooks.memory.format.schema import Fields
from dd_hooks.suggest.lead import Lead, Quotation
from dd_hooks.suggest.past import PastCall, PastConversation
from dd_hooks.suggest.remedies import Remedy, remedy_between
from dd_hooks.verdicts.trial import Trial

_CALLS_TO_A_REMEDY = 4
_LEAST_CONVERSATIONS = 2


def error_leads(pasts: list[PastConversation]) -> Iterator[Lead]:
    mended: dict[tuple[Remedy, str], list[Quotation]] = defaultdict(list)
    for past in pasts:
        for at, call in enumerate(past.calls):
            for remedy, phrase in _mended(call, past.calls[at + 1 : at + 1 + _CALLS_TO_A_REMEDY]):
                mended[remedy, phrase].append(Quotation(call.errors[phrase], past.name, call.at))
    days = sorted(past.calls[-1].at for past in pasts if past.calls)
    offered = set()  # one failure often prints several lines
    for (remedy, phrase), quotations in sorted(mended.items(), key=lambda pair: -len(pair[1])):
        helped = len({each.source for each in quotations})
        met = sum(any(phrase in call.errors for call in past.calls) for past in pasts)
        # What has not come up in the newer half of the conversations was probably put right.
        is_current = max(each.at for each in quotations) >= days[(len(days) - 1) // 2]
        if is_current and remedy not in offered and helped >= max(_LEAST_CONVERSATIONS, met / 2):
            offered.add(remedy)
            is_certain = not remedy.added and _always_fails(pasts, remedy.wrong, phrase)
            draft = _instead(remedy, phrase) if is_certain else _on_the_error(remedy, phrase)
            counts = {"conversations": met, "times": len(quotations), "mended": helped}
            evidence = (
                f"It came up in {counted(met, 'conversation')}, and this was seen to mend it in {helped}."
            )
            subject = remedy.wrong if is_certain else phrase
            yield _Error("error", subject, 4 + helped, counts, evidence, quotations, draft)


class _Error(Lead):
    def take(self, trial: Trial) -> bool:
        """It must speak where the error was, and hardly anywhere else."""
        reached = len({hit.conversation for hit in trial.hits})
        return super().take(trial) and self.counts["mended"] <= reached <= 1.5 * self.counts["conversations"]


def _mended(failed: PastCall, later: list[PastCall]) -> list[tuple[Remedy, str]]:
    if not failed.failed or len(failed.commands) != 1:  # of several, we cannot tell which failed
        return []
    for call in later:
        if call.changed:  # the code was mended, and not the command
            break
        if not call.commands or call.failed:
            continue
        # Only the first command to pass counts: after an install, say, anything would have.
        remedy = remedy_between(failed.commands[0], call.commands[0])
        return [(remedy, phrase) for phrase in failed.errors if remedy and phrase not in call.errors]
    return []


def _always_fails(pasts: list[PastConversation], start: str, phrase: str) -> bool:
    words = start.split()
    return all(
        call.failed or phrase in call.errors
        for past in pasts
        for call in past.calls
        if any(run.words[: len(words)] == words for run in call.commands)
    )


def _instead(remedy: Remedy, phrase: str) -> Fields:
    return {
        "kind": "trap",
        "title": f"Run `{remedy.right}`, not `{remedy.wrong}`",
        "body": f'`{remedy.wrong}` fails here with "{phrase}". {remedy.advice}',
        "not_derivable": "It shows only when the command is run.",
        "check": {
            "on": ["run"],
            "if_command": "^" + remedy.wrong.replace(".", r"\.") + r"(\s|$)",
            "enforce": "pause",
            "say": remedy.advice,
            "examples": {"violates": remedy.wrong, "passes": remedy.right},
        },
    }


def _on_the_error(remedy: Remedy, phrase: str) -> Fields:
    return {
        "kind": "trap",
        "title": f'On "{phrase}", use `{remedy.added or remedy.right}`',
        "body": f"This error keeps coming back here. {remedy.advice}",
        "not_derivable": "It shows only when the command is run.",
        "triggers": [{"on": ["output"], "keywords": [phrase[:100]]}],
    }
