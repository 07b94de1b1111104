from __future__ import annotations

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form
from dd_hooks.checks.forms.message.reading import message_kind, message_of
from dd_hooks.checks.scope.places import is_in_package
from dd_hooks.checks.searching.patterns import spans
from dd_hooks.engine.levels import STRICT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Pattern

    class MessageKeys(TypedDict):
        on: list[str]
        if_content: Pattern | None
        unless_content: Pattern | None


_PLACES = {"commit": "the commit's message", "pull_request": "the pull request", "reply": "your reply"}


class MessageForm(Form):
    keys: MessageKeys
    has_occasions = True

    def in_call(self, planned: PlannedCall) -> list[Finding]:
        messages = self._messages(planned)
        return [
            finding for kind, text in messages if text is not None for finding in self.in_message(kind, text)
        ]

    def in_message(self, kind: str, text: str) -> list[Finding]:
        if kind not in self.keys["on"] or self._excuse(text):
            return []
        finding = Finding(self.check, f"{_PLACES[kind]}\n{text}")
        finding.can_be_mended = kind == "reply"
        return [finding]

    def in_sample(self, sample: str) -> list[Finding]:
        return self.in_message(self.keys["on"][0], sample)

    def is_occasion(self, planned: PlannedCall) -> bool:
        if planned.reply:
            return "reply" in self.keys["on"]
        return any(text is not None for _, text in self._messages(planned))

    def why_silent(self, planned: PlannedCall) -> Silence:
        texts = [text for _, text in self._messages(planned)]
        if planned.reply and "reply" in self.keys["on"]:
            texts.append(planned.reply)
        if not texts:
            return "on", f"there is no {' or '.join(self.keys['on']).replace('_', ' ')}"
        return (texts[0] is not None and self._excuse(texts[0])) or (
            "on",
            "the line does not show the message",
        )

    def _messages(self, planned: PlannedCall) -> list[tuple[str, str | None]]:
        check = self.check
        if not is_in_package(check["package"], planned):
            return []
        holds_anywhere = check["is_for_all_projects"] or check["enforce"] in STRICT
        commands = [each for each in planned.commands() if holds_anywhere or not each.is_elsewhere]
        kinds = [(message_kind(command), command) for command in commands]
        return [(kind, message_of(command, planned)) for kind, command in kinds if kind in self.keys["on"]]

    def _excuse(self, text: str) -> Silence | None:
        accuses, excuses = self.keys["if_content"], self.keys["unless_content"]
        text = text.replace("\r\n", "\n").strip()
        if accuses and not any(spans(accuses, text)):
            return "if_content", "nothing in the message matches"
        if excuses and any(spans(excuses, text)):
            return "unless_content", "it matches the message"
        return None


FORM = MessageForm
