"""What the forms that look into a file's text have in common: blame, `unless_content` and waivers."""

from __future__ import annotations

from dd_hooks.checks.blame import blamed
from dd_hooks.checks.form import Finding, Form
from dd_hooks.checks.occurrences import occurrences_at
from dd_hooks.checks.patterns import Undecided, spans
from dd_hooks.checks.waivers import added_waivers, waived_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.occurrences import Occurrence
    from dd_hooks.engine.compiled import Check


MOST_MATCHES = 50_000


class TextForm(Form):
    def matches(self, check: Check, text: str, path: str) -> Iterable[tuple[int, int]]:
        """In the order of their starts. `path` is empty for a sample."""
        raise NotImplementedError

    def essence(self, matched: str) -> str:
        """What must be the same for two matches to be one violation. White space is gone already."""
        return matched

    def prepare(self, check: Check) -> None:
        check["watched"], check["reads_text"] = check["paths"], True

    def in_file(self, check: Check, file: ChangedFile) -> list[Finding]:
        if file.path.endswith(".ipynb"):
            return self._in_notebook(check, file)
        return self._introduced(check, file)

    def violating_lines(self, check: Check, text: str, path: str) -> list[str]:
        if path.endswith(".ipynb"):
            from dd_hooks.checks.notebooks import code_of

            text = code_of(text) or ""
        return [each.line for each in _unwaived(check, text, self._violations(check, text, path))]

    def _in_notebook(self, check: Check, file: ChangedFile) -> list[Finding]:
        from dd_hooks.checks.notebooks import as_code, lines_in_file

        findings = self._introduced(check, as_code(file))
        numbers = lines_in_file(file.current) if findings else []
        for finding in findings:
            finding.line = numbers[finding.line - 1] if finding.line <= len(numbers) else finding.line
        return findings

    def _introduced(self, check: Check, file: ChangedFile) -> list[Finding]:
        changes = [change for change in file.changes if any(kind in check["on"] for kind in change.kinds)]

        def find(text: str) -> list[Occurrence]:
            return _unwaived(check, text, self._violations(check, text, file.path))

        introduced = blamed(find, changes, file.current)
        if _gains_a_waiver(check, file):  # an old violation that is waived must not excuse a new one
            anew = blamed(lambda text: self._violations(check, text, file.path), changes, file.current)
            lines = {each.number for each in introduced}
            introduced += [
                each for each in _unwaived(check, file.current or "", anew) if each.number not in lines
            ]
        return [Finding(check, each.line, file.path, each.number) for each in introduced]

    def in_sample(self, check: Check, sample: str) -> list[Finding]:
        text = sample.replace("\r\n", "\n")
        violations = _unwaived(check, text, self._violations(check, text, ""))
        return [Finding(check, each.line, line=each.number) for each in violations]

    def _violations(self, check: Check, text: str, path: str) -> list[Occurrence]:
        found = []
        for span in self.matches(check, text, path):
            found.append(span)
            if len(found) > MOST_MATCHES:
                raise Undecided(f"its pattern matched more than {MOST_MATCHES:,} times")
        if not found or (check["unless_content"] and any(spans(check["unless_content"], text))):
            return []
        violations = occurrences_at(text, found)
        for violation in violations:
            violation.matched = self.essence(violation.matched)
        return violations


def _gains_a_waiver(check: Check, file: ChangedFile) -> bool:
    return bool(added_waivers(file.changes[0].before, file.current, check["topic"]))


def _unwaived(check: Check, text: str, violations: list[Occurrence]) -> list[Occurrence]:
    waived = waived_lines(text, check["topic"]) if violations else set()
    return [each for each in violations if each.number not in waived]
