"""What the forms that look into a file's text have in common: blame, `unless_content` and waivers."""

from __future__ import annotations

import time

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form, why_not_about
from dd_hooks.checks.searching.patterns import SECONDS_PER_FILE, Undecided, spans
from dd_hooks.checks.violations.blame import blamed
from dd_hooks.checks.violations.occurrences import occurrences_at
from dd_hooks.checks.violations.waivers import added_waivers, waived_lines
from dd_hooks.engine.keys import covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypedDict

    from dd_hooks.checks.files.change import ChangedFile
    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.checks.violations.occurrences import Occurrence
    from dd_hooks.engine.compiled import Pattern

    class TextKeys(TypedDict):
        on: list[str]
        unless_content: Pattern | None
        language: str  # of its examples


MOST_MATCHES = 50_000


class TextForm(Form):
    key: str  # the one that says what to look for
    keys: TextKeys
    has_occasions = True

    def matches(self, text: str, path: str) -> Iterable[tuple[int, int]]:
        """In the order of their starts. `path` is empty for a sample."""
        raise NotImplementedError

    def essence(self, matched: str) -> str:
        """What must be the same for two matches to be one violation. White space is gone already."""
        return matched

    def in_file(self, file: ChangedFile) -> list[Finding]:
        if file.path.endswith(".ipynb"):
            return self._in_notebook(file)
        return self._introduced(file)

    def violating_lines(self, text: str, path: str) -> list[str]:
        if path.endswith(".ipynb"):
            from dd_hooks.checks.violations.notebooks import code_of

            text = code_of(text) or ""
        return [each.line for each in self._unwaived(text, self._violations(text, path))]

    def _in_notebook(self, file: ChangedFile) -> list[Finding]:
        from dd_hooks.checks.violations.notebooks import as_code, lines_in_file

        findings = self._introduced(as_code(file))
        numbers = lines_in_file(file.current) if findings else []
        for finding in findings:
            finding.line = numbers[finding.line - 1] if finding.line <= len(numbers) else finding.line
        return findings

    def _introduced(self, file: ChangedFile) -> list[Finding]:
        changes = [change for change in file.changes if any(kind in self.keys["on"] for kind in change.kinds)]
        deadline = time.process_time() + SECONDS_PER_FILE

        def find(text: str) -> list[Occurrence]:
            if time.process_time() > deadline:  # a file may have any number of versions
                raise Undecided(f"it took more than {SECONDS_PER_FILE:g} s")
            return self._violations(text, file.path)

        introduced = blamed(lambda text: self._unwaived(text, find(text)), changes, file.current)
        if added_waivers(file.changes[0].before, file.current, self.check["topic"]):
            # An old violation that is waived must not excuse a new one.
            anew = blamed(find, changes, file.current)
            lines = {each.number for each in introduced}
            introduced += [
                each for each in self._unwaived(file.current or "", anew) if each.number not in lines
            ]
        findings = [Finding(self.check, each.line, file.path, each.number) for each in introduced]
        written = (file.current or "").split("\n") if findings else []
        for finding in findings:
            finding.as_written = "".join(written[finding.line - 1 : finding.line]).strip()[:500]
        return findings

    def in_sample(self, sample: str) -> list[Finding]:
        text = sample.replace("\r\n", "\n")
        violations = self._unwaived(text, self._violations(text, ""))
        return [Finding(self.check, each.line, line=each.number) for each in violations]

    def _violations(self, text: str, path: str) -> list[Occurrence]:
        found = []
        for span in self.matches(text, path):
            found.append(span)
            if len(found) > MOST_MATCHES:
                raise Undecided(f"its pattern matched more than {MOST_MATCHES:,} times")
        if not found or self._is_excused(text):
            return []
        violations = occurrences_at(text, found)
        for violation in violations:
            violation.matched = self.essence(violation.matched)
        return violations

    def _is_excused(self, text: str) -> bool:
        excuses = self.keys["unless_content"]
        return excuses is not None and any(spans(excuses, text))

    def _unwaived(self, text: str, violations: list[Occurrence]) -> list[Occurrence]:
        waived = waived_lines(text, self.check["topic"]) if violations else set()
        return [each for each in violations if each.number not in waived]

    def is_occasion(self, planned: PlannedCall) -> bool:
        """An edit whose text is not known cannot be judged, and so is no success either."""
        for path, edits in planned.edits_by_path().items():
            file = planned.predict(path, edits) if covers(self.check, path) else None
            if file and not set(self.keys["on"]).isdisjoint(file.changes[0].kinds):
                return True
        return False

    def why_silent(self, planned: PlannedCall) -> Silence:
        edited = planned.edits_by_path()
        if not edited:
            return "on", "no file is edited or written"
        paths = [path for path in edited if covers(self.check, path)]
        if not paths:
            return why_not_about(self.check, list(edited), "paths")
        file = planned.predict(paths[0], edited[paths[0]])
        if file is None or file.current is None:
            return (
                self.key,
                f"the call does not spell out the new text, so {paths[0]} is judged after it runs",
            )
        if set(self.keys["on"]).isdisjoint(file.changes[0].kinds):
            return "on", f"it is not for {' or '.join(file.changes[0].kinds)}"
        if not any(self.matches(file.current, file.path)):
            return self.key, "nothing in the new text matches"
        if self._is_excused(file.current):
            return "unless_content", "it matches the file"
        return self.key, "what matches was there before, or is waived"
