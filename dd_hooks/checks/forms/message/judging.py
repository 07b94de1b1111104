from __future__ import annotations

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form
from dd_hooks.checks.forms.message.reading import commit_message, pull_request_message
from dd_hooks.checks.scope.places import is_in_package
from dd_hooks.checks.searching.patterns import spans
from dd_hooks.engine.levels import STRICT
from dd_hooks.shell.model import UNKNOWN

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
        is_about_signing: bool
        looks_for_absence: bool  # a pattern has a negative lookaround
        spares_gits_own: bool


_PLACES = {"commit": "the commit's message", "pull_request": "the pull request", "reply": "your reply"}
_NOT_SHOWN = ("on", "the call does not show enough of the message")
_STAND_INS = ("", "x", "X 0." * 50)
_WORDED_BY_GIT = (
    *("fixup! ", "squash! ", "amend! ", 'Revert "', 'Reapply "', "Merge pull request #"),
    *(f"Merge {what} '" for what in ("branch", "branches", "remote-tracking branch", "tag", "commit")),
)


class MessageForm(Form):
    keys: MessageKeys
    has_occasions = True

    def in_call(self, planned: PlannedCall) -> list[Finding]:
        findings = []
        for kind, text in self._messages(planned):
            findings += self.in_message(kind, text)
        return findings

    def in_message(self, kind: str, text: str) -> list[Finding]:
        if kind not in self.keys["on"] or self._excuse(kind, text):
            return []
        finding = Finding(self.check, f"{_PLACES[kind]}\n{text.replace(UNKNOWN, '…')}")
        finding.can_be_mended = kind == "reply"
        return [finding]

    def in_sample(self, sample: str) -> list[Finding]:
        return self.in_message(self.keys["on"][0], sample)

    def is_occasion(self, planned: PlannedCall) -> bool:
        if planned.reply:
            return "reply" in self.keys["on"]
        for _, text in self._messages(planned):
            if UNKNOWN not in text or self._surely_matches(self.keys["unless_content"], text):
                return True
        return False

    def why_silent(self, planned: PlannedCall) -> Silence:
        messages = self._messages(planned)
        if planned.reply and "reply" in self.keys["on"]:
            messages.append(("reply", planned.reply))
        if not messages:
            return "on", f"there is no {' or '.join(self.keys['on']).replace('_', ' ')}"
        return self._excuse(*messages[0]) or _NOT_SHOWN

    def _messages(self, planned: PlannedCall) -> list[tuple[str, str]]:
        """Return the kind and the text of each message that the check is about."""
        check = self.check
        if not is_in_package(check["package"], planned):
            return []
        anywhere = check["is_for_all_projects"] or check["enforce"] in STRICT
        messages = []
        for command in planned.commands():
            if command.is_elsewhere and not anywhere:
                continue
            for kind in self.keys["on"]:
                text = None
                if kind == "commit":
                    text = commit_message(command, planned, needs_committer=self.keys["is_about_signing"])
                elif kind == "pull_request":
                    text = pull_request_message(command, planned, anywhere=anywhere)
                if text is not None:
                    messages.append((kind, text))
        return messages

    def _excuse(self, kind: str, text: str) -> Silence | None:
        accuses = self.keys["if_content"]
        excuses = self.keys["unless_content"]
        text = text.replace("\r\n", "\n").strip()
        if self._surely_matches(excuses, text):
            return "unless_content", "it matches the message"
        if UNKNOWN in text and (excuses or not text.replace(UNKNOWN, "").strip()):
            return _NOT_SHOWN
        if accuses and not self._surely_matches(accuses, text):
            return _NOT_SHOWN if UNKNOWN in text else ("if_content", "nothing in the message matches")
        if kind == "commit" and self.keys["spares_gits_own"] and text.startswith(_WORDED_BY_GIT):
            return "unless_content", "git itself words such a message"
        return None

    def _surely_matches(self, pattern: Pattern | None, text: str) -> bool:
        """Return whether it matches, whatever the parts that the call does not show turn out to be."""
        if pattern is None:
            return False
        if UNKNOWN not in text:
            return any(spans(pattern, text))
        if self.keys["looks_for_absence"]:
            return False
        return all(any(spans(pattern, text.replace(UNKNOWN, each))) for each in _STAND_INS)


FORM = MessageForm
