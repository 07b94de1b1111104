"""What a form of check does on events."""

from __future__ import annotations

from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.modules import imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from dd_hooks.checks.files.change import ChangedFile
    from dd_hooks.checks.finding import Finding
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check
    from dd_hooks.state.project import Project

    Silence = tuple[str, str]  # the key that keeps a check silent, and how


class Form:
    """One check, in one form. A form overrides what concerns it. A method that judges may raise Undecided."""

    has_occasions = False  # without them, it could be broken in any conversation

    def __init__(self, check: Check, keys: Any) -> None:
        self.check, self.keys = check, keys

    def in_call(self, planned: PlannedCall) -> list[Finding]:
        return []

    def in_file(self, file: ChangedFile) -> list[Finding]:
        return []

    def violating_lines(self, text: str, path: str) -> list[str]:
        """As `Finding.text` has them, whoever wrote them."""
        return []

    def in_diff(self, files: list[ChangedFile]) -> list[Finding]:
        """For the gate: what only a whole change shows."""
        return []

    def in_message(self, kind: str, text: str) -> list[Finding]:
        """Of a check that has the subject `commit` or `reply`."""
        return []

    def speaks_only_at(self) -> list[str] | None:
        """Whole words, if it can only report a command with one of them. A replay stops after the last."""
        return None

    def in_sample(self, sample: str) -> list[Finding]:
        """Of a pattern: for its examples, and the playground."""
        return []

    def remedy_for_example(self, sample: str) -> str:
        return "mend the pattern or the sample"

    def why_silent(self, planned: PlannedCall) -> Silence:
        """For a call in which it found nothing."""
        raise NotImplementedError

    def is_occasion(self, planned: PlannedCall) -> bool:
        """For `audit`: the call or the reply gives it something to judge. A form with state says so there."""
        return False

    def files_of_today(self, project: Project) -> str:
        """A digest of the files that it looks for by itself. A kept verdict lasts while that holds."""
        return ""

    def bearing_of(self, planned: PlannedCall) -> list[str]:
        """In sentences, what the call means for what the form remembers."""
        return []


def why_not_about(check: Check, paths: list[str], key: str) -> Silence:
    if any(matches_any(check["paths"], path) for path in paths):
        return "not_paths", "the path is excluded"
    return key, "no path matches"


def forms_of(check: Check) -> list[Form]:
    """A form is imported only when a check of it could apply."""
    return [
        imported(f"dd_hooks.checks.forms.{name}.judging").FORM(check, keys)
        for name, keys in check["forms"].items()
    ]


def in_sample(check: Check, sample: str) -> list[Finding]:
    return [finding for form in forms_of(check) for finding in form.in_sample(sample)]
