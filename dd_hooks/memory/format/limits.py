"""What is refused when a memory is written, and only warned about when one is read."""

import re
from collections.abc import Iterator

from dd_hooks.checks.defining.keys import Globs
from dd_hooks.checks.forms.definitions import KEYS
from dd_hooks.engine.errors import Problem
from dd_hooks.memory.format.messages import field_name
from dd_hooks.memory.format.schema import Examples, Model, WrittenCheck

Location = tuple[int | str, ...]
_LONGEST_SUMMARY = 500


def _models(model: Model, location: Location = ()) -> Iterator[tuple[Location, Model]]:
    yield location, model
    for name, value in model.__dict__.items():
        if isinstance(value, Model) and name != "review":
            yield from _models(value, (*location, name))
        elif isinstance(value, list):
            for number, item in enumerate(value):
                if isinstance(item, Model):
                    yield from _models(item, (*location, name, number))


def unknown_keys(whole: Model) -> list[Problem]:
    return [
        Problem("is not a field of schema 8", "check its spelling", field_name((*location, key)))
        for location, model in _models(whole)
        for key in model.model_extra or ()
    ]


def _tools_taken_for_commands(check: WrittenCheck, location: Location) -> Iterator[Problem]:
    """A stored check still loads, since its pattern may match real commands too."""
    if "if_command" not in check.given or check.examples is None:
        return
    samples = check.examples.violates
    for sample in [samples] if isinstance(samples, str) else samples:
        tool = re.match(r"\s*(mcp__[\w-]+)", sample)
        if tool:
            cause = f"sees only shell commands, so it would never fire on the MCP tool {tool[1][:80]}"
            remedy = f'use never = [{{ tool = "{tool[1][:80]}" }}], with `input` for its arguments'
            yield Problem(cause, remedy, field_name((*location, "if_command")))
            return


def over_limits(whole: Model) -> list[Problem]:
    found: list[Problem] = []
    for location, model in _models(whole):
        if isinstance(model, WrittenCheck):
            found += _tools_taken_for_commands(model, location)
        for name, value in model.__dict__.items():
            field = field_name((*location, name.rstrip("_")))
            if name == "summary" and len(value) > _LONGEST_SUMMARY:
                found.append(
                    Problem(f"has {len(value):,} characters", f"shorten it to {_LONGEST_SUMMARY}", field)
                )
            if not isinstance(value, list):
                continue
            if len(value) > (most := 16 if name in ("keywords", "not_") else 12):
                found.append(Problem(f"has {len(value)} entries", f"keep at most {most}", field))
            longest = 200 if isinstance(KEYS.get(name), Globs) else 100
            is_too_long = any(isinstance(entry, str) and len(entry) > longest for entry in value)
            if is_too_long and not isinstance(model, Examples):
                found.append(Problem(f"has an entry over {longest} characters", "shorten it", field))
    return found
