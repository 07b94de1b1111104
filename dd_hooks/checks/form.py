"""What a form of check is, and what it finds. Each form is one module of `checks.forms`."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.change import ChangedFile
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check, Enforcement


class Finding:
    """One violation: at a line of a file, or else in a call."""

    __slots__ = ("check", "detail", "is_debt", "is_waiver", "line", "path", "text")

    def __init__(self, check: Check, text: str, path: str = "", line: int = 0, detail: str = "") -> None:
        self.detail = detail  # said after the check's own words
        self.is_debt = False  # it stands from earlier calls, and is not this call's doing
        self.is_waiver = False
        self.check, self.path, self.line = check, path, line
        self.text = text  # what tells it from others wherever it moves: the line, or the command

    def enforcement(self, *, is_guarded: bool) -> Enforcement:
        return self.check["enforce"] or ("pause" if is_guarded else "report")

    @property
    def is_firm(self) -> bool:
        """Its check asks to stop calls, whatever the config says."""
        return self.check["enforce"] in ("pause", "ask")

    @property
    def report(self) -> str:
        from dd_hooks.engine.render import check_line

        return check_line(self.place, self.check["say"], self.detail)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.text.partition("\n")[0]


class Form:
    """A form overrides what concerns it. A method that judges may raise Undecided."""

    def prepare(self, check: Check) -> None:
        """On compiling: fill in what the check is filed under, and the form's defaults. Raises Invalid."""

    def in_file(self, check: Check, file: ChangedFile) -> list[Finding]:
        return []

    def violating_lines(self, check: Check, text: str, path: str) -> list[str]:
        """As `Finding.text` has them, whoever wrote them."""
        return []

    def in_diff(self, check: Check, files: list[ChangedFile]) -> list[Finding]:
        """For the gate: what only a whole change shows."""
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
