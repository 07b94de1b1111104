"""Applying a store's checks. The hook, `explain`, `replay` and the gate all ask here."""

from __future__ import annotations

import time

from dd_hooks.checks.form import forms_of
from dd_hooks.checks.patterns import Undecided
from dd_hooks.engine.keys import COMMAND_CHECKS, FILE_CHECKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.form import Finding, Form
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check
    from dd_hooks.state.index import Index

    Choice = Callable[[Check], bool]

_MOST_TIMEOUTS = 3  # of one check before a deadline, so that it cannot use up the others' time


def every_check(_check: Check) -> bool:
    return True


def speaks_at_once(check: Check) -> bool:
    return check["at_once"]


class Judge:
    def __init__(
        self, index: Index, on_undecided: Callable[[Check, str, str], None], deadline: float | None = None
    ) -> None:
        """A check that gives no answer is never a pass: `on_undecided` gets it, the place and the reason."""
        self._index, self._on_undecided, self._deadline = index, on_undecided, deadline
        self._timeouts: dict[str, int] = {}

    def call(self, planned: PlannedCall) -> list[Finding]:
        """What is wrong with the call itself."""
        if not (planned.line and self._index.has(COMMAND_CHECKS)):
            return []
        checks = self._index.command_checks(planned.command_texts().all_text())
        return self._apply(checks, "a command", lambda form, check: form.in_call(check, planned))

    def outcome(self, planned: PlannedCall, chosen: Choice = every_check) -> list[Finding]:
        """What the call would introduce, where it spells out the new text."""
        findings = []
        for path, edits in planned.edits_by_path().items() if self._index.has(FILE_CHECKS) else ():
            if any(map(chosen, self._index.file_checks(path))) and (file := planned.predict(path, edits)):
                findings += self._file(file, chosen)
        return findings

    def files(self, files: list[ChangedFile], chosen: Choice = every_check) -> list[Finding]:
        """What these changes introduced, and is still there."""
        return [finding for file in files for finding in self._file(file, chosen)]

    def _file(self, file: ChangedFile, chosen: Choice) -> list[Finding]:
        checks = list(filter(chosen, self._index.file_checks(file.path)))
        return self._apply(checks, file.path, lambda form, check: form.in_file(check, file))

    def _apply(
        self, checks: list[Check], place: str, ask: Callable[[Form, Check], list[Finding]]
    ) -> list[Finding]:
        findings = []
        for check in checks:
            try:
                if self._is_out_of_time(check):
                    raise Undecided("there was no time left")
                for form in forms_of(check):
                    findings += ask(form, check)
            except Undecided as error:
                self._timeouts[check["memory"]] = self._timeouts.get(check["memory"], 0) + 1
                self._on_undecided(check, place, str(error))
        return findings

    def _is_out_of_time(self, check: Check) -> bool:
        if self._deadline is None:
            return False
        return time.monotonic() > self._deadline or self._timeouts.get(check["memory"], 0) >= _MOST_TIMEOUTS
