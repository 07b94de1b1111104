"""What a call's findings lead to: a report beside its result, a pause, or a question to the person."""

from __future__ import annotations

from dd_hooks.checks.judge import is_immediate, stops_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.form import Finding
    from dd_hooks.checks.judge import Judge
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.actions import Action
    from dd_hooks.engine.compiled import Enforcement, Phrase, Rule
    from dd_hooks.shell.model import Line
    from dd_hooks.state.index import Index


_PUBLISHING: list[Phrase] = [
    {"text": text, "words": text.split(), "flags": []} for text in ("git commit", "git push", "gh pr create")
]


def findings_before(judge: Judge, planned: PlannedCall, *, is_guarded: bool) -> list[Finding]:
    """What is said before the call runs. Unless it would be stopped, its outcome is judged afterwards."""
    predicted = judge.outcome(planned, is_immediate if is_guarded else stops_calls)
    stopping = [each for each in predicted if each.enforcement(is_guarded=is_guarded) != "report"]
    return judge.call(planned) + stopping


def traps_fired(index: Index, actions: list[Action]) -> list[Rule]:
    """A call that only looks at files is not paused for what it reads."""
    matches = index.matches(action for action in actions if action.kind in ("edit", "write", "run"))
    return [match.rule for match in matches if match.rule["kind"] == "trap"]


def strictest(findings: list[Finding], *, is_guarded: bool) -> Enforcement:
    """A pause comes first, since its retry is still put to the person."""
    called_for = {finding.enforcement(is_guarded=is_guarded) for finding in findings}
    if "pause" in called_for:
        return "pause"
    return "ask" if "ask" in called_for else "report"


def publishes(line: Line) -> bool:
    if not line.may_publish():
        return False
    from dd_hooks.shell.runs import really_runs

    return any(really_runs(command, phrase) for command in line.commands for phrase in _PUBLISHING)
