"""The form's names for a memory's keys, and messages put in those names."""

import re
from dataclasses import dataclass

from dd_hooks.checks.forms.definitions import BY_KEY
from dd_hooks.engine.errors import Problem
from dd_hooks.health.diagnostic import Diagnostic
from dd_hooks.memory.format.schema import CONTENT
from dd_hooks.web.check_words import CHECK_LABELS
from dd_hooks.web.form import plain
from dd_hooks.web.form.plain import Inputs

OF_MEMORY = {
    "title": "Title",
    "body": "Body",
    "not_derivable": "Why the code, tests and docs do not show it",
    "topic": "Topic",
    "kind": "Kind",
    "triggers": "Triggers",
    "check": "Check",
    "evidence": "Evidence",
    "revisit_when": "Revisit when",
}
OF_TRIGGER = {
    "on": "On",
    "paths": "Files",
    "commands": "Commands",
    "symbols": "Identifiers",
    "keywords": "Words or phrases",
    "not_paths": "Except files",
    "not": "Except with phrases",
}
OF_CHECK = CHECK_LABELS
# A word by itself, and so no part of a glob or a quotation that the message repeats.
_WORD = re.compile(r"(?<!\S)(?:`(\w+)`|(\w+))(?=[,;]?(?:\s|$))")
_ALWAYS_KEYS = ("paths", "symbols", "keywords", "commands")  # in a remedy for a trigger


@dataclass
class Labels:
    """A section that is shown as TOML keeps the names of its keys."""

    inputs: Inputs

    def input_for(self, field: str) -> str:
        """The nearest input or section that the page has; empty if it has none."""
        parts = self._parts(field)
        form = BY_KEY.get(self.inputs.get("check.form", ""))
        if form and parts[0] == "check" and parts[1] in form.key_names and parts[1] not in ("examples", "on"):
            return f"check.{parts[1]}"
        for name in (".".join([*parts[:3], "0"]), ".".join(parts[:3])):
            if name in self.inputs and not name.endswith(".on"):
                return name
        return parts[0] if parts[0] in CONTENT else ""

    def message(self, note: Problem | Diagnostic, *, is_named: bool = True) -> str:
        """Beside its own input, it need not be named."""
        cause = note.cause if isinstance(note, Problem) else note.problem
        section = self._parts(note.field)[0]
        name = (
            self._name(note.field) if is_named or self.input_for(note.field) != self._own(note.field) else ""
        )
        place = note.place if isinstance(note, Problem) else ""
        keys = _ALWAYS_KEYS if section == "triggers" else ()
        return str(
            Problem(self._reworded(cause, section), self._reworded(note.remedy, section, keys), name, place)
        )

    def _own(self, field: str) -> str:
        """What its input would be called."""
        parts = list(filter(None, self._parts(field)))
        return ".".join([*parts[:3], "0"] if "examples" in parts else parts[:3])

    def _parts(self, field: str) -> list[str]:
        """A message counts only the triggers that are filled in."""
        parts = [*re.findall(r"\w+", field), "", "", ""]
        filled = plain.filled_clauses(self.inputs)
        if parts[0] == "triggers" and parts[1].isdecimal() and int(parts[1]) < len(filled):
            parts[1] = filled[int(parts[1])].rpartition(".")[2]
        return parts

    def _name(self, field: str) -> str:
        section, first, second = self._parts(field)[:3]
        if not first or section in self.inputs:
            return OF_MEMORY.get(field, field)
        if section == "check":
            return OF_CHECK.get(second) or OF_CHECK.get(first, field)
        triggers = plain.numbered(self.inputs, "triggers")
        if f"{section}.{first}" not in triggers:
            return field
        trigger = f"Trigger {triggers.index(f'triggers.{first}') + 1}" if len(triggers) > 1 else "Trigger"
        return f"{trigger}, {OF_TRIGGER[second]}" if second in OF_TRIGGER else trigger

    def _reworded(self, text: str, section: str, keys: tuple[str, ...] = ()) -> str:
        labels = (
            {} if section in self.inputs else {"triggers": OF_TRIGGER, "check": OF_CHECK}.get(section, {})
        )

        def label(match: re.Match[str]) -> str:
            word = match[1] or match[2]
            is_key = bool(match[1]) or "_" in word or word in keys
            return f"“{labels[word]}”" if is_key and word in labels else match[0]

        return _WORD.sub(label, text)
