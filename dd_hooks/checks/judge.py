"""Applying a store's checks. The hook, `explain`, `replay` and the gate all ask here."""

from __future__ import annotations

import time

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import forms_of
from dd_hooks.checks.patterns import TooLarge, Undecided
from dd_hooks.checks.waivers import MARK, added_waivers
from dd_hooks.engine.keys import FILE_CHECKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.form import Form
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check
    from dd_hooks.state.index import Index

    Choice = Callable[[Check], bool]

_MOST_TIMEOUTS = 3  # of one check before a deadline, so that it cannot use up the others' time


def every_check(_check: Check) -> bool:
    return True


def is_immediate(check: Check) -> bool:
    return check["is_immediate"]


def stops_calls(check: Check) -> bool:
    """Whatever the config says."""
    return check["enforce"] in ("pause", "ask")


class Judge:
    def __init__(
        self, index: Index, on_undecided: Callable[[Check, str, str], None], deadline: float | None = None
    ) -> None:
        """A check that gives no answer is never a pass: `on_undecided` gets it, the place and the reason."""
        self._index, self._on_undecided, self._deadline = index, on_undecided, deadline
        self.earlier_work: Callable[[], list[ChangedFile]] = list  # from which code may have been moved
        self._timeouts: dict[str, int] = {}

    def before(self, planned: PlannedCall, *, is_guarded: bool) -> list[Finding]:
        """What is said before a call runs. Unless that would stop it, its outcome is judged afterwards."""
        place = "a command" if planned.line else "a call"
        findings = self._apply(planned.checks_in(self._index), place, lambda form: form.in_call(planned))
        predicted = self.outcome(planned, is_immediate if is_guarded else stops_calls)
        return findings + [each for each in predicted if each.enforcement(is_guarded=is_guarded) != "report"]

    def outcome(self, planned: PlannedCall, chosen: Choice = every_check) -> list[Finding]:
        """What the call would introduce, where it spells out the new text."""
        edited = planned.edits_by_path() if self._index.has(FILE_CHECKS) else {}
        predicted = [
            planned.predict(path, edits) for path, edits in edited.items() if self._text_checks(path, chosen)
        ]
        files = list(filter(None, predicted))
        return self.files(files, chosen) + [finding for finding in self.waivers(files) if finding.is_firm]

    def files(self, files: list[ChangedFile], chosen: Choice = every_check) -> list[Finding]:
        """What these changes introduced, and is still there."""
        findings = [finding for file in files for finding in self._file(file, chosen)]
        if not findings:
            return []
        from dd_hooks.checks.moves import without_moved

        paths = {file.path for file in files}
        return without_moved(
            findings, files + [file for file in self.earlier_work() if file.path not in paths]
        )

    def diff(self, files: list[ChangedFile]) -> list[Finding]:
        """What a git change lacks as a whole."""
        checks = {check["memory"]: check for file in files for check in self._index.file_checks(file.path)}
        return self._apply(list(checks.values()), "the change", lambda form: form.in_diff(files))

    def waivers(self, files: list[ChangedFile]) -> list[Finding]:
        """Those that these changes added."""
        findings = []
        for file in files:
            change = file.changes[0]
            if MARK not in (file.current or "") or change.from_git:
                continue
            for check in self._index.file_checks(file.path):
                for number, line in added_waivers(change.before, file.current, check["topic"]).items():
                    findings.append(Finding(check, line, file.path, number))
                    findings[-1].is_waiver = True
        return findings

    def _text_checks(self, path: str, chosen: Choice) -> list[Check]:
        return [check for check in self._index.file_checks(path) if check["reads_text"] and chosen(check)]

    def _file(self, file: ChangedFile, chosen: Choice) -> list[Finding]:
        checks = self._text_checks(file.path, chosen)
        return self._apply(checks, file.path, lambda form: form.in_file(file))

    def _apply(self, checks: list[Check], place: str, ask: Callable[[Form], list[Finding]]) -> list[Finding]:
        findings = []
        for check in checks:
            try:
                if self._is_out_of_time(check):
                    raise Undecided("there was no time left")
                for form in forms_of(check):
                    findings += ask(form)
            except Undecided as error:
                if not isinstance(error, TooLarge):
                    self._timeouts[check["memory"]] = self._timeouts.get(check["memory"], 0) + 1
                self._on_undecided(check, place, str(error))
        return findings

    def _is_out_of_time(self, check: Check) -> bool:
        if self._deadline is None:
            return False
        return time.monotonic() > self._deadline or self._timeouts.get(check["memory"], 0) >= _MOST_TIMEOUTS
