"""All that the form holds, and which of it the person has changed."""

from dataclasses import dataclass, field

from dd_hooks.engine.errors import Invalid, Problem, in_field
from dd_hooks.memory.drafting import defaults_that_follow
from dd_hooks.memory.format.schema import CONTENT, Fields
from dd_hooks.memory.format.toml_form import difference, from_toml, to_toml
from dd_hooks.web.form import plain
from dd_hooks.web.form.merging import merged, says_the_same, spelt_like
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
        if says_the_same(_value(inputs, key), value):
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
            is_new_kind = key == "kind" and key not in base
            if not is_new_kind and says_the_same(value, _value(untouched, key)):
                continue
            if key == "check":
                plain.refuse_unfinished_check(inputs)
        except Invalid as error:
            changes.problems += error.problems
            continue
        changes.fields[key] = value.strip() if isinstance(value, str) else spelt_like(base.get(key), value)
    if base:
        changes.fields |= defaults_that_follow(base, changes.fields)
    return changes


def rebased(inputs: Inputs, base: Fields, newer: Fields) -> tuple[Inputs, list[str]]:
    """What the person changed stays, and the rest is as `newer` has it. With a diff of what both changed."""
    untouched, result = inputs_of(base), inputs_of(newer)
    if_mine_wins, if_theirs_wins = {}, {}
    for key in changes_in(inputs, base).fields:
        versions = [_value(each, key) for each in (untouched, inputs, result)]
        value = if_mine_wins[key] = merged(*versions, mine_wins=True)
        if_theirs_wins[key] = merged(*versions, mine_wins=False)
        if value == versions[1]:
            section = {name: text for name, text in inputs.items() if name.partition(".")[0] == key}
        elif key in _TABLES and key in inputs:
            section = {key: to_toml({key: value}, (key,))}
        else:
            section = _section(key, value)
        result = replacing(result, section)
    return result, difference(if_theirs_wins, if_mine_wins)


def rearranged(inputs: Inputs, request: str) -> Inputs:
    """After a button that changes the form and saves nothing. A trigger keeps its name, filled in or not."""
    verb, _, key = request.partition(":")
    if verb == "remove":
        return {name: text for name, text in inputs.items() if not name.startswith(f"{key}.")}
    if verb == "add":
        taken = [int(name.rpartition(".")[2]) for name in plain.numbered(inputs, "triggers")]
        return inputs | {f"triggers.{max(taken, default=-1) + 1}.{name}": "" for name in plain.CLAUSE_KEYS}
    if key not in _TABLES:
        return inputs
    value = _value(inputs, key)
    section = {key: to_toml({key: value}, (key,))} if verb == "toml" else _section(key, value)
    if verb != "toml" and key in section:
        raise Invalid(Problem("says more than the plain fields can hold", "go on in TOML", key))
    return replacing(inputs, section)
