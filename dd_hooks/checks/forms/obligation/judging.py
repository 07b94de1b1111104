from __future__ import annotations

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form, why_not_about
from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.keys import is_about
from dd_hooks.engine.text import some_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.forms.obligation.debts import Debts
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check, Phrase
    from dd_hooks.shell.model import Command

    class ObligationKeys(TypedDict):
        unless_ran: list[Phrase]
        before: list[Phrase]


class ObligationForm(Form):
    keys: ObligationKeys

    @classmethod
    def among(cls, checks: list[Check]) -> list[ObligationForm]:
        return [
            cls(check, check["forms"]["obligation"]) for check in checks if "obligation" in check["forms"]
        ]

    def waiting(self, planned: PlannedCall, debts: Debts) -> list[Finding]:
        """The line is played in order, up to each command that must wait."""
        check, commands = self.check, planned.commands()
        if not any(runs_any(command, self.keys["before"]) for command in commands):
            return []
        is_told = debts.was_raised(check["memory"]) and check["enforce"] != "ask"
        runs: list[Command] = []
        for command in commands:
            if runs_any(command, self.keys["before"]) and not self._settles_first(command):
                settling = [run for run in runs if run not in command.after_failure_of]
                standing = [] if settling else debts.owed_for(check)
                since = settling[-1].effects_before if settling else 0
                changed = planned.changed_between(since, command.effects_before)
                fresh = [path for path in changed if is_about(check, path)]
                if (standing or fresh) and not _has_counterpart(check, planned, command, debts):
                    finding = self.finding(_typed(command), list(dict.fromkeys(standing + fresh)))
                    finding.is_debt = bool(standing) and not is_told
                    finding.is_known = is_told and not fresh
                    return [finding]
            elif self.is_settled_by(command, planned):
                runs.append(command)
        return []

    def is_settled_by(self, command: Command, planned: PlannedCall) -> bool:
        return runs_any(command, self.keys["unless_ran"]) and not (
            command.background and planned.leaves_a_job
        )

    def in_diff(self, files: list[ChangedFile]) -> list[Finding]:
        """A diff does not show what was run, so only `unless_changed` can be judged."""
        from dd_hooks.checks.diffs import first_changed_line
        from dd_hooks.checks.waivers import waiver_lines

        check, paths = self.check, [file.path for file in files]
        owed = sorted(path for path in paths if is_about(check, path))
        if (
            self.keys["unless_ran"]
            or not owed
            or any(matches_any(check["counterparts"], path) for path in paths)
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

    def why_silent(self, planned: PlannedCall) -> Silence:
        changed = list(planned.edits_by_path())
        if any(is_about(self.check, path) for path in changed):
            if self.keys["before"]:
                return "before", "no such command runs while the debt is open"
            return "if_changed", "a debt is reported only if it stands as the turn ends"
        if changed:
            return why_not_about(self.check, changed, "if_changed")
        return "if_changed", "no file has been changed, so nothing is owed"

    def bearing_of(self, planned: PlannedCall) -> list[str]:
        sentences = []
        for path in planned.edits_by_path():
            if matches_any(self.check["counterparts"], path):
                sentences.append(f"Changing {path} settles it.")
            elif is_about(self.check, path):
                sentences.append(f"Changing {path} opens a debt, which is settled by {self.remedy}.")
        if any(runs_any(command, self.keys["unless_ran"]) for command in planned.commands()):
            sentences.append("This run settles it, unless it is seen to fail.")
        elif any(runs_any(command, self.keys["before"]) for command in planned.commands()):
            sentences.append(
                f"While a debt is open, this is {_STOPPED[self.check['enforce']]}: {self.check['say']}"
            )
        return sentences

    @property
    def remedy(self) -> str:
        ways = [f"running `{phrase['text']}`" for phrase in self.keys["unless_ran"]]
        if self.check["counterparts"]:
            ways.append(f"changing {some_of([glob['text'] for glob in self.check['counterparts']])}")
        return " or ".join(ways)

    def finding(self, place: str, owed: list[str]) -> Finding:
        detail = f"You changed {some_of(owed)}. That is settled by {self.remedy}."
        finding = Finding(self.check, place, detail=detail)
        finding.is_debt = True
        return finding

    def _settles_first(self, command: Command) -> bool:
        """One command may do both, as `make lint deploy` does."""
        words = [word.value for word in command.words]

        def places(phrases: list[Phrase]) -> list[int]:
            last_words = [
                each["words"][-1] for each in phrases if each["words"] and runs_any(command, [each])
            ]
            return [words.index(word) for word in last_words if word in words]

        first_settling = min(places(self.keys["unless_ran"]), default=len(words))
        return first_settling < min(places(self.keys["before"]), default=0)


_STOPPED: dict[str | None, str] = {"report": "reported", "pause": "paused", "ask": "put to the person"}


def runs_any(command: Command, phrases: list[Phrase]) -> bool:
    from dd_hooks.shell.runs import really_runs

    return any(really_runs(command, phrase) for phrase in phrases)


def _has_counterpart(check: Check, planned: PlannedCall, waiting: Command, debts: Debts) -> bool:
    earlier = planned.changed_between(0, waiting.effects_before)
    return any(matches_any(check["counterparts"], path) for path in earlier) or debts.has_counterpart(check)


def _typed(command: Command) -> str:
    from dd_hooks.shell.texts import typed_text

    return typed_text(command)


FORM = ObligationForm
