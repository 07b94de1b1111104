"""Triggers and a check as plain inputs, and back. An input is named after its field: `triggers.0.paths`."""

from collections.abc import Collection
from typing import Any

from dd_hooks.checks.defining.definition import Definition
from dd_hooks.checks.defining.keys import Choices
from dd_hooks.checks.forms.definitions import BY_KEY, KEYS, named_by
from dd_hooks.engine.actions import KINDS
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.drafting import usual_events
from dd_hooks.memory.format.schema import Fields

Inputs = dict[str, str]  # a list is one entry a line
CLAUSE_KEYS = ("on", "paths", "symbols", "commands", "keywords", "not", "not_paths")
SAMPLES = ("violates", "passes")


def numbered(inputs: Inputs, prefix: str) -> list[str]:
    """The names `prefix.0`, `prefix.1` and so on that inputs have or start with, in order."""
    parts = (
        name.removeprefix(f"{prefix}.").partition(".")[0] for name in inputs if name.startswith(f"{prefix}.")
    )
    return [f"{prefix}.{number}" for number in dict.fromkeys(parts) if number.isdecimal()]


def clause_inputs(triggers: Any) -> Inputs:
    clauses = [each for each in _as_list(triggers) if isinstance(each, dict)] or [{}]
    inputs: Inputs = {}
    for number, clause in enumerate(clauses):
        inputs |= {f"triggers.{number}.{key}": _text(clause.get(key)) for key in CLAUSE_KEYS}
        inputs[f"triggers.{number}.on"] = _text(_ticked(_text(clause.get("on")), KINDS))
    return inputs


def filled_clauses(inputs: Inputs) -> list[str]:
    return [name for name in numbered(inputs, "triggers") if _clause(inputs, name)]


def _clause(inputs: Inputs, name: str) -> Fields:
    return {key: entries for key in CLAUSE_KEYS if (entries := _entries(inputs.get(f"{name}.{key}", "")))}


def clauses_from(inputs: Inputs) -> list[Fields]:
    clauses = [_clause(inputs, name) for name in filled_clauses(inputs)]
    return [{"on": usual_events(clause), **clause} for clause in clauses]


def check_inputs(check: Any) -> Inputs:
    check = check if isinstance(check, dict) else {}
    inputs = {f"check.{key}": _key_text(key, value) for key, value in check.items() if key != "examples"}
    if "check.say" in inputs:  # its input has one line, so a text of more is shown as TOML
        inputs["check.say"] = inputs["check.say"].replace("\n", " ")
    examples = check["examples"] if isinstance(check.get("examples"), dict) else {}
    for name in SAMPLES:
        for number, sample in enumerate(_as_list(examples.get(name)) or [""]):
            inputs[f"check.examples.{name}.{number}"] = str(sample)
    return inputs | {"check.form": next((form.key for form in named_by(check)), "")}


def _key_text(key: str, value: Any) -> str:
    return _text(list(map(KEYS[key].as_text, _as_list(value))) if key in KEYS else value)


def check_from(inputs: Inputs) -> Fields | None:
    """What is typed for another form of check stays in the page, and out of the check."""
    name = inputs.get("check.form", "")
    if name not in BY_KEY:
        return None
    check = {key: _value(inputs, BY_KEY[name], key) for key in BY_KEY[name].key_names}
    check["say"] = check["say"] or inputs.get("title", "").strip()
    return {key: value for key, value in check.items() if value}


def refuse_unfinished_check(inputs: Inputs) -> None:
    """Without the key that names its form, it would be no check, or silently another kind of one."""
    form = BY_KEY.get(inputs.get("check.form", ""))
    if not form:
        return
    needed = {f"check.{form.key}": _value(inputs, form, form.key)} if form.key in KEYS else {}
    if form.is_pattern:
        needed |= {f"check.examples.{name}": _samples(inputs, name) for name in SAMPLES}
    if empty := [name for name, value in needed.items() if not value]:
        raise Invalid(*(Problem("is empty", "this kind of check needs it", name) for name in empty))


def _value(inputs: Inputs, form: Definition, key: str) -> object:
    text = inputs.get(f"check.{key}", "")
    if key == "examples":
        return {name: samples for name in SAMPLES if (samples := _samples(inputs, name))}
    if key == "on":
        return _ticked(text, form.events) or (list(form.usual_events) if form.is_pattern else [])
    if isinstance(known := KEYS.get(key), Choices):
        return _ticked(text, known.options)
    if known and known.is_list:
        return list(map(known.from_text, _entries(text)))
    is_pattern = key.startswith(("if_", "unless_"))  # of which a space may be a part
    return text.strip("\n") if is_pattern and text.strip() else text.strip()


def _samples(inputs: Inputs, name: str) -> str | list[str]:
    samples = [text for each in numbered(inputs, f"check.examples.{name}") if (text := inputs.get(each))]
    return samples[0] if len(samples) == 1 else samples


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _text(value: Any) -> str:
    return "\n".join(map(str, _as_list(value))).replace("\r", "")


def _ticked(text: str, boxes: Collection[str]) -> list[str]:
    return [entry for entry in _entries(text) if entry in boxes]


def _entries(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]
