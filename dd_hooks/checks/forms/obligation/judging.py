from __future__ import annotations

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form, why_not_about
from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.keys import is_about
from dd_hooks.engine.text import one_line, some_of
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.runs import really_runs
from dd_hooks.shell.statuses import guards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypedDict

    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check, Phrase
    from dd_hooks.shell.model import Command
    from dd_hooks.state.index import Index

    class ObligationKeys(TypedDict):
        unless_ran: list[Phrase]
        before: list[Phrase]


GOING_OUT: list[Phrase] = [
    {"text": text, "words": text.split(), "flags": []} for text in ("git push", "gh pr create")
]


class ObligationForm(Form):
    keys: ObligationKeys

    @classmethod
    def among(cls, checks: list[Check]) -> list[ObligationForm]:
        return [
            cls(check, check["forms"]["obligation"]) for check in checks if "obligation" in check["forms"]
        ]

    @classmethod
    def of_memories(cls, index: Index, memories: Iterable[str]) -> list[ObligationForm]:
        return cls.among([rule["check"] for rule in map(index.rule, memories) if rule and rule["check"]])

    def waits(self, command: Command, *, is_guarded: bool) -> bool:
        """With the guard on, what the end of the turn would ask for is asked before the work goes out."""
        if self.keys["before"]:
            phrases = self.keys["before"]
        else:
            phrases = GOING_OUT if is_guarded and self.check["enforce"] is None else []
        if not runs_any(command, phrases) or self._settles_first(command):
            return False
        call = GitCall.of(command)
        names_deletion = any({"-d", "--delete"} & set(phrase["flags"]) for phrase in phrases)
        return names_deletion or not (call and call.only_deletes)

    def is_settled_by(self, command: Command, planned: PlannedCall) -> bool:
        return runs_any(command, self.keys["unless_ran"]) and not (
            command.background and planned.leaves_a_job
        )

    def runs_before(self, waiting: Command, planned: PlannedCall) -> list[Command]:
        """Those on its line that would settle the debt for it. Under `ask`, a failure must stop the line."""
        commands = planned.commands()
        runs = [
            command
            for command in commands[: commands.index(waiting)]
            if self.is_settled_by(command, planned) and command not in waiting.after_failure_of
        ]
        if self.check["enforce"] == "ask" and planned.line:
            return [run for run in runs if guards(planned.line, run, waiting)]
        return runs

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
            sentences.append("This run settles it, unless it fails or prints a failure.")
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

    def finding(self, place: str, owed: list[str], failure: str | None = None) -> Finding:
        sentences = [f"You changed {some_of(owed)}."]
        if failure is not None:
            sentences.append(
                f'The latest run failed: "{one_line(failure, 200)}".' if failure else "The latest run failed."
            )
        finding = Finding(
            self.check, place, detail=" ".join([*sentences, f"That is settled by {self.remedy}."])
        )
        finding.is_debt, finding.brief = True, self.remedy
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
    return any(really_runs(command, phrase) for phrase in phrases)


FORM = ObligationForm
