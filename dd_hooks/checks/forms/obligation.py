"""`if_changed`: after changing these files, run that command or change those files."""

from __future__ import annotations

from dd_hooks.checks.debts import obliges
from dd_hooks.checks.form import Finding, Form
from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.phrases import base_name
from dd_hooks.engine.text import some_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check, Phrase
    from dd_hooks.shell.model import Command


class Obligation(Form):
    def prepare(self, check: Check) -> None:
        check["watched"] = check["paths"] + check["unless_changed"]
        check["required_literals"] = [
            base_name("".join(each["words"][:1])) for each in check["unless_ran"] + check["before"]
        ]
        check["enforce"] = check["enforce"] or ("pause" if check["before"] else "report")

    def in_call(self, check: Check, planned: PlannedCall) -> list[Finding]:
        """The line is played in order, up to each command that must wait."""
        debts, commands = planned.debts, planned.commands()
        if debts is None or not any(runs_any(command, check["before"]) for command in commands):
            return []
        is_told = (
            debts.was_raised(check["memory"]) and check["enforce"] != "ask" and not planned.minds_told_debts
        )
        owed_before = [] if is_told else debts.owed_for(check)
        runs: list[Command] = []
        for command in commands:
            if runs_any(command, check["before"]) and not _settles_first(check, command):
                settling = [run for run in runs if run not in command.after_failure_of]
                standing, since = ([], settling[-1].effects_before) if settling else (owed_before, 0)
                changed = planned.changed_between(since, command.effects_before)
                owed = list(dict.fromkeys(standing + [path for path in changed if obliges(check, path)]))
                if owed and not _has_counterpart(check, planned, command):
                    return [debt_finding(check, _typed(command), owed, is_debt=bool(standing))]
            elif runs_any(command, check["unless_ran"]) and not (command.background and planned.leaves_a_job):
                runs.append(command)
        return []

    def in_diff(self, check: Check, files: list[ChangedFile]) -> list[Finding]:
        """A diff does not show what was run, so only `unless_changed` can be judged."""
        from dd_hooks.checks.diffs import first_changed_line
        from dd_hooks.checks.waivers import waiver_lines

        paths = [file.path for file in files]
        owed = sorted(path for path in paths if obliges(check, path))
        if (
            check["unless_ran"]
            or not owed
            or any(matches_any(check["unless_changed"], path) for path in paths)
        ):
            return []
        line = 1
        for file in files:
            before = file.changes[0].before
            old, new = waiver_lines(before, check["topic"]), waiver_lines(file.current, check["topic"])
            if len(new) > len(old) or set(new.values()) - set(old.values()):
                return []
            if file.path == owed[0]:
                line = first_changed_line(before, file.current)
        return [Finding(check, owed[0], owed[0], line)]

    def in_sample(self, check: Check, sample: str) -> list[Finding]:
        """The sample is a path that is changed."""
        path = sample.strip()
        return [debt_finding(check, path, [path])] if obliges(check, path) else []


def runs_any(command: Command, phrases: list[Phrase]) -> bool:
    from dd_hooks.shell.runs import really_runs

    return any(really_runs(command, phrase) for phrase in phrases)


def remedy(check: Check) -> str:
    ways = [f"running `{phrase['text']}`" for phrase in check["unless_ran"]]
    if check["unless_changed"]:
        ways.append(f"changing {some_of([glob['text'] for glob in check['unless_changed']])}")
    return " or ".join(ways)


def debt_finding(check: Check, place: str, owed: list[str], *, is_debt: bool = True) -> Finding:
    finding = Finding(
        check, place, detail=f"You changed {some_of(owed)}. That is settled by {remedy(check)}."
    )
    finding.is_debt = is_debt
    return finding


def _settles_first(check: Check, command: Command) -> bool:
    """One command may do both, as `make lint deploy` does."""
    words = [word.value for word in command.words]

    def places(phrases: list[Phrase]) -> list[int]:
        last_words = [each["words"][-1] for each in phrases if each["words"] and runs_any(command, [each])]
        return [words.index(word) for word in last_words if word in words]

    return min(places(check["unless_ran"]), default=len(words)) < min(places(check["before"]), default=0)


def _has_counterpart(check: Check, planned: PlannedCall, waiting: Command) -> bool:
    if any(
        matches_any(check["unless_changed"], path)
        for path in planned.changed_between(0, waiting.effects_before)
    ):
        return True
    return planned.debts is not None and planned.debts.has_counterpart(check)


def _typed(command: Command) -> str:
    from dd_hooks.shell.texts import typed_text

    return typed_text(command)


FORM = Obligation()
