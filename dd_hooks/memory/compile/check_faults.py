"""What would keep a check from ever working, and shows only once its globs and phrases are compiled."""

import re
from collections.abc import Iterator

from dd_hooks.engine.compiled import Check, Glob, Phrase
from dd_hooks.engine.errors import Problem
from dd_hooks.memory.format.check_forms import Given

_QUOTED = r"""\\.|'[^']*'|"[^"]*\""""


def faults(check: Check, given: Given) -> Iterator[Problem]:
    yield from _of_phrases("unless_ran", check["unless_ran"])
    yield from _of_phrases("before", check["before"])
    if check["before"] and _commands(check["before"]) <= _commands(check["unless_ran"]):
        yield _cancels("unless_ran", "before")
    for key in given.keys() & {"paths", "if_changed", "if_touched"}:
        if _texts(check["paths"]) <= _texts(check["not_paths"]):
            yield _cancels("not_paths", key)
        if _texts(check["paths"]) <= _texts(check["unless_changed"]):
            yield _cancels("unless_changed", key)


def _of_phrases(key: str, phrases: list[Phrase]) -> Iterator[Problem]:
    for phrase in phrases:
        if operator := re.search(r"[;&|<>]+", re.sub(_QUOTED, "", phrase["text"])):
            remedy = "name one command, without operators or redirects"
            if key == "unless_ran":
                remedy += "; any entry settles the debt, so to require two commands, use two memories"
            cause = f"{phrase['text'][:80]!r} has `{operator[0]}`, so no single command could match it"
            yield Problem(cause, remedy, f"check.{key}")


def _cancels(one: str, other: str) -> Problem:
    return Problem(f"has all that {other} has, so the check could never speak", "narrow it", f"check.{one}")


def _commands(phrases: list[Phrase]) -> set[tuple[str, ...]]:
    return {(*phrase["words"], *sorted(phrase["flags"])) for phrase in phrases}


def _texts(globs: list[Glob]) -> set[str]:
    return {glob["text"] for glob in globs}
