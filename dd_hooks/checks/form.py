"""What a form of check is, and what it finds. Each form is one module of `checks.forms`."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check, Glob


class Finding:
    """One violation: at a line of a file, or else in a command."""

    __slots__ = ("check", "line", "path", "text")

    def __init__(self, check: Check, text: str, path: str = "", line: int = 0) -> None:
        self.check, self.path, self.line = check, path, line
        self.text = text  # what tells it from others wherever it moves: the line, or the command

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.text.partition("\n")[0]


class Form:
    """A form overrides what concerns it. A method that judges may raise Undecided."""

    def watched(self, check: Check) -> list[Glob]:
        """The files for whose changes `in_file` is called."""
        return []

    def needles(self, check: Check) -> list[str]:
        """`in_call` is called for a command that has one of these texts."""
        return []

    def in_file(self, check: Check, file: ChangedFile) -> list[Finding]:
        return []

    def in_call(self, check: Check, planned: PlannedCall) -> list[Finding]:
        return []

    def in_sample(self, check: Check, sample: str) -> list[Finding]:
        """For the check's examples, and the playground."""
        return []


def forms_of(check: Check) -> list[Form]:
    """A form is imported only when a check of it could apply."""
    modules = [f"dd_hooks.checks.forms.{name}" for name in check["forms"]]
    for module in modules:
        __import__(module)
    return [sys.modules[module].FORM for module in modules]


def in_sample(check: Check, sample: str) -> list[Finding]:
    return [finding for form in forms_of(check) for finding in form.in_sample(check, sample)]
