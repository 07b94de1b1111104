"""Which keys each form of check takes, and what else makes a check contradict itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dd_hooks.engine.errors import Problem


@dataclass(frozen=True)
class FormKeys:
    module: str  # in `checks.forms`
    required: str = ""
    optional: str = ""
    events: str = ""  # what `on` may have


_ON_FILES = "unless_content paths not_paths language when"
FORMS = {
    "if_content": FormKeys("content", "on examples", f"{_ON_FILES} skip", "edit write"),
    "if_syntax": FormKeys("syntax", "on examples", _ON_FILES, "edit write"),
    "if_command": FormKeys("command", "on examples", "unless_command when", "run"),
    "if_changed": FormKeys("obligation", optional="not_paths unless_ran unless_changed before"),
    "if_touched": FormKeys("protected", optional="on not_paths", events="read edit write delete"),
}
# The keys whose entries say what a check is about, beside `paths` and `not_paths`.
GLOBS_OF_A_FORM = ("if_changed", "unless_changed", "if_touched")
COMMANDS_OF_A_FORM = ("unless_ran", "before")
_IN_EVERY_FORM = ("say", "enforce")
_OF_SCHEMA_8 = {
    "on",
    "paths",
    "if_content",
    "unless_content",
    "if_command",
    "unless_command",
    "when",
    "say",
    "examples",
}
Given = dict[str, Any]  # the keys that have a value


def is_plain(given: Given) -> bool:
    """Schema 8 lets a check judge both files and commands, and have keys that it does not use."""
    return given.keys() <= _OF_SCHEMA_8


def modules(given: Given) -> list[str]:
    if is_plain(given):
        return [form.module for key, form in FORMS.items() if key in given and _has_event(given, form)]
    return [form.module for key, form in FORMS.items() if key in given]


def faults(given: Given) -> Iterator[Problem]:
    chosen = [key for key in FORMS if key in given]
    if not chosen:
        yield Problem("says nothing to look for", f"add one of {', '.join(FORMS)}")
    elif is_plain(given):
        yield from _faults_of_plain(given)
    elif len(chosen) > 1:
        yield Problem(
            f"cannot stand beside {chosen[0]}", "a check has one form, so use two memories", chosen[1]
        )
    else:
        yield from _faults_of_keys(given, chosen[0])
        yield from _contradictions(given)


def _has_event(given: Given, form: FormKeys) -> bool:
    return bool(set(given["on"]) & set(form.events.split()))


def _faults_of_plain(given: Given) -> Iterator[Problem]:
    yield from (Problem("is missing", "add it", key) for key in ("on", "examples") if key not in given)
    for event in given.get("on", ()):
        needed = {"run": "if_command", "edit": "if_content", "write": "if_content"}.get(event, "if_touched")
        if needed not in given:
            yield Problem(f"a check on {event} needs {needed}", f"add it, or take {event} out of `on`")


def _faults_of_keys(given: Given, key: str) -> Iterator[Problem]:
    form = FORMS[key]
    usable = (key, *form.required.split(), *form.optional.split(), *_IN_EVERY_FORM)
    yield from (Problem("is missing", "add it", name) for name in form.required.split() if name not in given)
    yield from (
        Problem(f"has no meaning beside {key}", "remove it", name) for name in given if name not in usable
    )
    for event in given.get("on", ()):
        if event not in form.events.split():
            yield Problem(f"{key} does not apply to {event}", f"use {' or '.join(form.events.split())}", "on")


def _contradictions(given: Given) -> Iterator[Problem]:
    stops_calls = given.get("enforce") in ("pause", "ask")
    if "if_changed" in given and not given.keys() & {"unless_ran", "unless_changed"}:
        yield Problem("nothing could settle it", "add unless_ran or unless_changed", "if_changed")
    if "if_changed" in given and stops_calls and "before" not in given:
        yield Problem("has no call to stop", "add `before`, or use report", "enforce")
    if stops_calls and given.get("when") == "turn" and "if_command" not in given:
        yield Problem(f"is turn, but to {given['enforce']} it must speak at the edit", "remove it", "when")
    if "language" in given and not given.keys() & {"if_syntax", "skip"}:
        yield Problem("has no meaning without if_syntax or skip", "remove it", "language")
