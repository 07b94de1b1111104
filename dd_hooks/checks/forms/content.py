"""`if_content`: a pattern that the agent must not add to a file."""

from __future__ import annotations

from dd_hooks.checks.blame import blamed
from dd_hooks.checks.form import Finding, Form
from dd_hooks.checks.patterns import Undecided, spans
from dd_hooks.checks.violations import violations_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.violations import Violation
    from dd_hooks.engine.compiled import Check, Glob

MOST_MATCHES = 50_000


class Content(Form):
    def watched(self, check: Check) -> list[Glob]:
        return check["paths"]

    def in_file(self, check: Check, file: ChangedFile) -> list[Finding]:
        changes = [change for change in file.changes if any(kind in check["on"] for kind in change.kinds)]
        introduced = blamed(lambda text: self._violations(check, text), changes, file.current)
        return [Finding(check, each.line, file.path, each.number) for each in introduced]

    def in_sample(self, check: Check, sample: str) -> list[Finding]:
        violations = self._violations(check, sample.replace("\r\n", "\n"))
        return [Finding(check, each.line, line=each.number) for each in violations]

    def _violations(self, check: Check, text: str) -> list[Violation]:
        found = []
        for span in spans(check["if_content"], text) if check["if_content"] else ():
            found.append(span)
            if len(found) > MOST_MATCHES:
                raise Undecided(f"its pattern matched more than {MOST_MATCHES:,} times")
        if not found or (check["unless_content"] and any(spans(check["unless_content"], text))):
            return []
        return violations_at(text, found)


FORM = Content()
