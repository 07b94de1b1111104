"""What a form of check is to those who write one: its keys, its faults and its meaning."""

from collections.abc import Iterator
from typing import Any

from dd_hooks.checks.defining.keys import BRANCHES, ENFORCE, NOT_BRANCHES, UNLESS_ASKED, Key
from dd_hooks.engine.compiled import Check, Glob
from dd_hooks.engine.errors import Invalid, Problem

Given = dict[str, Any]  # the keys of a written check that have a value


class Definition:
    name: str  # of its folder in `checks.forms`
    key: str  # the one that makes a check this form
    title: str
    own_keys: tuple[Key, ...]
    events: tuple[str, ...] = ()  # what `on` may have
    is_pattern = False  # and so needs `on` and `examples`
    takes_a_text = False  # as a sample, and not a command or a path
    narrowing = "narrow what it is about"  # advice, if it is mostly ignored

    @property
    def keys(self) -> tuple[Key, ...]:
        return (*self.own_keys, BRANCHES, NOT_BRANCHES, UNLESS_ASKED, ENFORCE)

    @property
    def usual_events(self) -> tuple[str, ...]:
        """For a pattern whose author names none."""
        return self.events

    @property
    def required(self) -> tuple[str, ...]:
        return ("on", "examples") if self.is_pattern else ()

    @property
    def key_names(self) -> list[str]:
        return list(dict.fromkeys([*(key.name for key in self.keys), "say", *self.required]))

    def is_named_by(self, given: Given) -> bool:
        return self.key in given

    def contradictions(self, given: Given) -> Iterator[Problem]:
        """Among keys that each belong to the form."""
        return iter(())

    def prepare(self, check: Check, keys: Any) -> None:
        """Fill in the compiled keys' defaults, and what the check is filed under. Raises Invalid."""
        raise NotImplementedError

    def readings(self, keys: Any) -> list[Any]:
        """The ways to apply its compiled keys. The first under which the examples hold is kept."""
        return [keys]

    def learn_from_examples(self, check: Check, violates: list[str], passes: list[str]) -> None:
        """Add to the compiled keys what the examples show, once they are known to hold."""

    def levels(self, given: Given) -> dict[str, str | None]:
        """How firm it is, for each event if that makes a difference. None leaves it to the config."""
        return {"": given.get("enforce")}

    def describe(self, given: Given) -> str:
        """In one sentence; nothing for a pattern, which speaks for itself."""
        return ""


def events_in(given: Given) -> set[str]:
    """Also of a check that has not been validated."""
    events = given.get("on") or []
    return {str(event).strip().lower() for event in (events if isinstance(events, list) else [events])}


def files_text(given: Given, key: str) -> str:
    files = ", ".join(given[key])
    return f"{files} (except {', '.join(given['not_paths'])})" if "not_paths" in given else files


def cancelling(one: str, other: str) -> Invalid:
    cause = f"has all that {other} has, so the check could never speak"
    return Invalid(Problem(cause, "narrow it", f"check.{one}"))


def refuse_cancelled(keys: Any, key: str, *exceptions: str) -> None:
    """Raises Invalid if one of the exceptions has every glob that `key` has."""
    for exception in exceptions:
        if keys[key] and _texts(keys[key]) <= _texts(keys[exception]):
            raise cancelling(exception, key)


def _texts(globs: list[Glob]) -> set[str]:
    return {glob["text"] for glob in globs}
