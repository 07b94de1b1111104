from __future__ import annotations

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form
from dd_hooks.checks.forms.obligation.steps import done_by, is_tool_of, require_answers, unmatched_argument
from dd_hooks.checks.scope.places import is_in_package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.forms.obligation.steps import Step
    from dd_hooks.checks.planned import PlannedCall

    class NeverKeys(TypedDict):
        never: list[Step]


class NeverForm(Form):
    keys: NeverKeys

    def in_call(self, planned: PlannedCall) -> list[Finding]:
        """A call is one violation, however many of its commands take a forbidden step."""
        steps = self.keys["never"]
        if not is_in_package(self.check["package"], planned):
            steps = [step for step in steps if step["globs"]]  # which say for themselves where they hold
        for command in planned.commands():
            if done_by(command, steps, planned):
                return [Finding(self.check, planned.place_of(command))]
        require_answers(steps, planned)
        return []

    def in_message(self, kind: str, text: str) -> list[Finding]:
        from dd_hooks.engine.claims import claims

        for step in self.keys["never"]:
            if step["kind"] == kind and claims(text, step["keyword"]):
                finding = Finding(self.check, f"your reply\n{text}")
                finding.can_be_mended = True
                return [finding]
        return []

    def why_silent(self, planned: PlannedCall) -> Silence:
        if not is_in_package(self.check["package"], planned):
            return "package", "neither the folder nor a path named is in its package"
        for step in self.keys["never"]:
            if is_tool_of(step, planned.call):
                argument = unmatched_argument(step, planned)
                return "never", f"the call has no argument `{argument}` that matches"
        return "never", "no such step is taken"


FORM = NeverForm
