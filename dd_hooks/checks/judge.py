"""Applying a store's checks. The hook, `explain`, `replay` and the gate all ask here."""

from __future__ import annotations

import time

from dd_hooks.checks.files.attempts import Attempt, size_of
from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import forms_of
from dd_hooks.checks.searching.patterns import SECONDS_PER_FILE, TooLarge, Undecided
from dd_hooks.checks.violations.waivers import MARK, added_waivers
from dd_hooks.engine.keys import FILE_CHECKS
from dd_hooks.engine.levels import STOPPING, STRICT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.checks.files.change import ChangedFile
    from dd_hooks.checks.form import Form
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check
    from dd_hooks.state.agent import Agent
    from dd_hooks.state.index import Index

    Choice = Callable[[Check], bool]

_MOST_TIMEOUTS = 3  # of one check before a deadline, so that it cannot use up the others' time
_SECONDS_FOR_MOVES = 0.5  # past the deadline, so that what was found in time is not blamed unfairly
_NO_TIME = "there was no time left"


def every_check(_check: Check) -> bool:
    return True


def is_immediate(check: Check) -> bool:
    return check["is_immediate"]


def stops_calls(check: Check) -> bool:
    """Such a check stops a call whatever the config says."""
    return check["enforce"] in STOPPING


def _depends_on_branch(check: Check) -> bool:
    return bool(check["branches"] or check["not_branches"])


def _in_call(form: Form, planned: PlannedCall) -> list[Finding]:
    if not _depends_on_branch(form.check):
        return form.in_call(planned)
    from dd_hooks.checks.scope.branches import part_on_branches

    part = part_on_branches(form.check, planned)
    if part is None:
        return []
    return form.in_call(part)


class Judge:
    def __init__(
        self,
        index: Index,
        on_undecided: Callable[[Check, str, str], None],
        *,
        branch: Callable[[], str | None],
        agent: Agent | None = None,
        deadline: float | None = None,
        earlier_work: Callable[[], list[ChangedFile]] = list,
    ) -> None:
        """A check that gives no answer is never a pass: `on_undecided` gets it, the place and the reason.

        `branch` gives the one that the files are on, and `earlier_work` those from which code may have been
        moved. Each is called only if it is needed. `agent` knows what the person asked for, and what it did.
        """
        self._agent = agent
        self._index = index
        self._on_undecided = on_undecided
        self._branch = branch
        self._deadline = deadline
        self._earlier_work = earlier_work
        self._timeouts: dict[str, int] = {}
        self._unjudged: set[tuple[str, str]] = set()  # memories and places

    def before(self, planned: PlannedCall, *, is_guarded: bool) -> list[Finding]:
        """Return what is said before a call runs. An outcome that would not stop it is judged afterwards."""
        place = "a command" if planned.line else "a call"
        checks = [check for check in planned.checks_in(self._index) if not self._is_released(check)]
        findings = self._apply(checks, place, lambda form: _in_call(form, planned))
        findings = [finding for finding in findings if not self._only_takes_back(finding.check, planned)]
        chosen = is_immediate if is_guarded else stops_calls
        for finding in self.outcome(planned, chosen):
            if finding.enforcement(is_guarded=is_guarded) in STOPPING:
                findings.append(finding)
        return findings

    def _is_released(self, check: Check, *, earlier_too: bool = False) -> bool:
        return self._agent is not None and self._agent.is_released_from(check, earlier_too=earlier_too)

    def _only_takes_back(self, check: Check, planned: PlannedCall) -> bool:
        if self._agent is None or "protected" not in check["forms"]:
            return False
        from dd_hooks.checks.forms.protected.judging import ProtectedForm

        return ProtectedForm(check, check["forms"]["protected"]).only_takes_back(planned, self._agent)

    def outcome(self, planned: PlannedCall, chosen: Choice = every_check) -> list[Finding]:
        """Return the violations that the call would introduce, where it spells out the new text."""
        files = self._predicted_files(planned, chosen)
        findings = self.files(files, chosen)
        return findings + [waiver for waiver in self.waivers(files) if waiver.is_firm]

    def _predicted_files(self, planned: PlannedCall, chosen: Choice) -> list[ChangedFile]:
        if not self._index.has(FILE_CHECKS):
            return []
        files = []
        for path, edits in planned.edits_by_path().items():
            if self._text_checks(path, chosen) or self._has_strict_check(path):
                file = planned.predict(path, edits)
                if file:
                    files.append(file)
        return files

    def _has_strict_check(self, path: str) -> bool:
        return any(check["enforce"] in STRICT for check in self._file_checks(path))

    def files(self, files: list[ChangedFile], chosen: Choice = every_check) -> list[Finding]:
        """Return the violations that these changes introduced, and that are still there."""
        # The cheapest first: if time runs out, that costs the fewest files their checks.
        found = {file: self._file(file, chosen) for file in sorted(files, key=size_of)}
        findings = []
        for file in files:
            findings += found[file]
        if not findings:
            return []
        return self._without_moved(findings, files)

    def earlier_files(self, files: list[ChangedFile]) -> list[Finding]:
        """As `files`, for the turn's earlier changes, some of which a former request may have asked for."""
        return self.files(files, lambda check: not self._is_released(check, earlier_too=True))

    def _without_moved(self, findings: list[Finding], files: list[ChangedFile]) -> list[Finding]:
        """A violation that only moved, among these files or from earlier work, is not new."""
        from dd_hooks.checks.violations.moves import without_moved

        paths = {file.path for file in files}
        files = files + [file for file in self._earlier_work() if file.path not in paths]
        covered: dict[str, list[ChangedFile]] = {}
        for file in sorted(files, key=size_of):
            for check in self._index.file_checks(file.path):
                if (check["memory"], file.path) not in self._unjudged:
                    covered.setdefault(check["memory"], []).append(file)
        return without_moved(findings, covered, lambda: self._is_late(_SECONDS_FOR_MOVES))

    def diff(self, files: list[ChangedFile]) -> list[Finding]:
        """Return what a git change lacks as a whole."""
        checks = {}
        for file in files:
            for check in self._file_checks(file.path):
                checks[check["memory"]] = check
        return self._apply(list(checks.values()), "the change", lambda form: form.in_diff(files))

    def waivers(self, files: list[ChangedFile]) -> list[Finding]:
        """Return the waivers that these changes added."""
        findings = []
        for file in files:
            change = file.changes[0]
            if MARK not in (file.current or "") or change.from_git:
                continue
            for check in self._file_checks(file.path):
                for number, line in added_waivers(change.before, file.current, check["topic"]).items():
                    findings.append(Finding(check, line, file.path, number, is_waiver=True))
        return findings

    def message(self, kind: str, text: Callable[[], str]) -> list[Finding]:
        """Return the violations in a commit message or a reply. `text` is called only if a check needs it."""

        def ask(form: Form) -> list[Finding]:
            message = text()
            if not message:
                return []
            return form.in_message(kind, message)

        checks = [check for check in self._index.subject_checks(kind) if self._holds_here(check)]
        return self._apply(checks, f"a {kind}", ask)

    def _holds_here(self, check: Check) -> bool:
        if self._is_released(check):
            return False
        if not _depends_on_branch(check):
            return True
        from dd_hooks.checks.scope.branches import holds_on

        return holds_on(check, self._branch())

    def _file_checks(self, path: str) -> list[Check]:
        return [check for check in self._index.file_checks(path) if self._holds_here(check)]

    def _text_checks(self, path: str, chosen: Choice) -> list[Check]:
        return [check for check in self._file_checks(path) if check["reads_text"] and chosen(check)]

    def _file(self, file: ChangedFile, chosen: Choice) -> list[Finding]:
        checks = self._text_checks(file.path, chosen)
        if not checks:
            return []
        attempt = Attempt(file)
        findings = []
        share_ends = time.process_time() + SECONDS_PER_FILE
        is_spent = False
        for check in checks:
            reason = attempt.earlier_failure(check["memory"])
            if is_spent and not reason:
                reason = f"the file's other checks took more than {SECONDS_PER_FILE:g} s"
            if not reason:
                found, reason = self._try(check, lambda form: form.in_file(file))
                findings += found
                is_spent = self._deadline is not None and time.process_time() > share_ends
            if reason:
                self._give_up(check, file.path, reason)
                if reason != _NO_TIME:  # that is not this file's doing
                    attempt.fail(check["memory"], reason)
        attempt.end()
        return findings

    def _apply(self, checks: list[Check], place: str, ask: Callable[[Form], list[Finding]]) -> list[Finding]:
        findings = []
        for check in checks:
            found, reason = self._try(check, ask)
            findings += found
            if reason:
                self._give_up(check, place, reason)
        return findings

    def _try(self, check: Check, ask: Callable[[Form], list[Finding]]) -> tuple[list[Finding], str]:
        """Return a check's findings, or else the reason that it gave no answer."""
        timeouts = self._timeouts.get(check["memory"], 0)
        if self._is_late() or (self._deadline is not None and timeouts >= _MOST_TIMEOUTS):
            return [], _NO_TIME
        findings = []
        try:
            for form in forms_of(check):
                findings += ask(form)
        except Undecided as error:
            if not isinstance(error, TooLarge):
                self._timeouts[check["memory"]] = timeouts + 1
            return [], str(error)
        return findings, ""

    def _give_up(self, check: Check, place: str, reason: str) -> None:
        self._unjudged.add((check["memory"], place))
        self._on_undecided(check, place, reason)

    def _is_late(self, grace: float = 0) -> bool:
        return self._deadline is not None and time.monotonic() > self._deadline + grace
