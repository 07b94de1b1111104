"""All the forms' definitions, and which of them a written check uses."""

from collections.abc import Iterator
from importlib import import_module

from dd_hooks.checks.defining.definition import Definition, Given, events_in
from dd_hooks.checks.defining.keys import MESSAGES
from dd_hooks.checks.forms import NAMES
from dd_hooks.engine.errors import Problem

DEFINITIONS: list[Definition] = [
    definition
    for name in NAMES
    for definition in import_module(f"dd_hooks.checks.forms.{name}.definition").DEFINITIONS
]
BY_KEY = {definition.key: definition for definition in DEFINITIONS}
KEYS = {key.name: key for definition in DEFINITIONS for key in definition.keys}
_ON_BRANCHES = {"branches": "only on", "not_branches": "except on"}
_OF_SCHEMA_8 = set("on paths if_content unless_content if_command unless_command when say examples".split())


def definitions_of(given: Given) -> list[Definition]:
    """Of a check without faults."""
    named = named_by(given)
    if _is_plain(given):
        return [each for each in named if set(given["on"]) & set(each.events)]
    return named


def faults(given: Given) -> Iterator[Problem]:
    named = named_by(given)
    if not named:
        yield Problem(
            "says nothing to look for", f"add one of {', '.join(name for name in BY_KEY if name in KEYS)}"
        )
    elif _is_plain(given):
        yield from _faults_of_plain(given)
    elif len(named) > 1:
        remedy = "a check has one form, so use two memories"
        yield Problem(
            f"cannot stand beside {named[0].key}", remedy, named[1].key if named[1].key in KEYS else "on"
        )
    else:
        yield from _faults_of_keys(given, named[0])
        yield from named[0].contradictions(given)


def describe(given: Given) -> str:
    sentence = definitions_of(given)[0].describe(given)
    where = [f"{words} {', '.join(given[key])}" for key, words in _ON_BRANCHES.items() if key in given]
    if where:
        sentence += f" It holds {', '.join(where)}."
    if "unless_asked" in given:
        phrases = " or ".join(f'"{phrase}"' for phrase in given["unless_asked"])
        sentence += f" It is silent while the person asks for it with {phrases}."
    return sentence.strip()


def named_by(given: Given) -> list[Definition]:
    return [definition for definition in DEFINITIONS if definition.is_named_by(given)]


def _is_plain(given: Given) -> bool:
    """Schema 8 lets a check judge both files and commands, and have keys that it does not use."""
    return given.keys() <= _OF_SCHEMA_8 and events_in(given).isdisjoint(MESSAGES)


def _faults_of_plain(given: Given) -> Iterator[Problem]:
    yield from (Problem("is missing", "add it", key) for key in ("on", "examples") if key not in given)
    for event in given.get("on", ()):
        needed = next(each.key for each in DEFINITIONS if event in each.events)
        if needed not in given:
            yield Problem(f"a check on {event} needs {needed}", f"add it, or take {event} out of `on`")


def _faults_of_keys(given: Given, form: Definition) -> Iterator[Problem]:
    yield from (Problem("is missing", "add it", name) for name in form.required if name not in given)
    for name in given:
        if name not in form.key_names:
            yield Problem(f"has no meaning beside {form.key}", "remove it", name)
    for event in given.get("on", ()):
        if event not in form.events:
            yield Problem(f"{form.key} does not apply to {event}", f"use {' or '.join(form.events)}", "on")
