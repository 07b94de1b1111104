"""All that the form holds, and which of it the person has changed."""

from dataclasses import dataclass, field

from dd_hooks.engine.errors import Invalid, Problem, in_field
from dd_hooks.memory.format.schema import CONTENT, Fields
from dd_hooks.memory.format.toml_form import from_toml, to_toml
from dd_hooks.web.form import plain
from dd_hooks.web.form.plain import Inputs

_TABLES = ("triggers", "check", "evidence", "revisit_when")  # an input of that very name holds TOML
_IN_ONE_LINE = ("topic", "kind", "title")


def inputs_of(fields: Fields) -> Inputs:
    """As a browser gives them back when they are not touched."""
    return {name: text for key in CONTENT for name, text in _section(key, fields.get(key)).items()}


def _section(key: str, value: object) -> Inputs:
    """Plain inputs if they can say all that the value does, and otherwise TOML."""
    if key not in _TABLES:
        text = str(value or "").replace("\r\n", "\n").replace("\r", "\n")
        if key == "kind":
            return {key: text.strip().lower() or "trap"}
        return {key: text.replace("\n", " ") if key in _IN_ONE_LINE else text}
    if key in ("triggers", "check"):
        inputs = plain.clause_inputs(value) if key == "triggers" else plain.check_inputs(value)
        if plain.says_the_same(_value(inputs, key), value):
            return inputs
    return {key: to_toml({key: value}, (key,))}


def _value(inputs: Inputs, key: str) -> object:
    if key not in _TABLES:
        return inputs[key]
    if key not in inputs:
        return plain.clauses_from(inputs) if key == "triggers" else plain.check_from(inputs)
    with in_field(key):
        tables = from_toml(inputs[key])
    if tables.keys() - {key}:
        heading = "[check]" if key == "check" else f"[[{key}]]"
        raise Invalid(Problem(f"put each entry under a line {heading}", field=key))
    return tables.get(key)


def replacing(inputs: Inputs, sections: Inputs) -> Inputs:
    """With whole sections replaced: all that `sections` has an input of."""
    keys = {name.partition(".")[0] for name in sections}
    return {name: text for name, text in inputs.items() if name.partition(".")[0] not in keys} | sections


@dataclass
class Changes:
    fields: Fields = field(default_factory=dict)  # None removes one
    problems: list[Problem] = field(default_factory=list)  # of sections that cannot be read


def changes_in(inputs: Inputs, base: Fields) -> Changes:
    untouched, changes = inputs_of(base), Changes()
    for key in CONTENT:
        try:
            value = _value(inputs, key)
        except Invalid as error:
            changes.problems += error.problems
            continue
        is_new_kind = key == "kind" and key not in base
        if is_new_kind or not plain.says_the_same(_unordered(value), _unordered(_value(untouched, key))):
            changes.fields[key] = value.strip() if isinstance(value, str) else value
    return changes


def _unordered(value: object) -> object:
    """Tick boxes come back in the page's order, whatever the file's was."""
    if isinstance(value, list):
        return list(map(_unordered, value))
    if not isinstance(value, dict):
        return value
    boxes = {key for key in ("on", "skip") if isinstance(value.get(key), list)}
    return {key: sorted(map(str, item)) if key in boxes else item for key, item in value.items()}


def rebased(inputs: Inputs, base: Fields, newer: Fields) -> Inputs:
    """What the person changed stays, and the rest is as `newer` has it."""
    changes = changes_in(inputs, base)
    touched = {*changes.fields, *(problem.key for problem in changes.problems)}
    return replacing(
        inputs_of(newer), {name: text for name, text in inputs.items() if name.partition(".")[0] in touched}
    )


def rearranged(inputs: Inputs, request: str) -> Inputs:
    """After a button that changes the form and saves nothing."""
    verb, _, key = request.partition(":")
    if verb == "remove":
        kept = {name: text for name, text in inputs.items() if not name.startswith(f"{key}.")}
        return tidied(kept)
    if verb == "add":
        number = len(plain.numbered(inputs, "triggers"))
        return inputs | {f"triggers.{number}.{name}": "" for name in plain.CLAUSE_KEYS}
    if key not in _TABLES:
        return inputs
    value = _value(inputs, key)
    section = {key: to_toml({key: value}, (key,))} if verb == "toml" else _section(key, value)
    if verb != "toml" and key in section:
        raise Invalid(Problem("says more than the plain fields can hold", "go on in TOML", key))
    return replacing(inputs, section)


def tidied(inputs: Inputs) -> Inputs:
    """Without empty triggers, so that each has the number that a message gives it."""
    if "triggers" in inputs:
        return inputs
    return replacing(inputs, plain.clause_inputs(plain.typed_clauses(inputs)))
