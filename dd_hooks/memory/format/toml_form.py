"""A memory as TOML for a person to edit, and one version of it against another."""

import difflib
import json
import tomllib
from typing import Any

import tomli_w

from dd_hooks.engine.errors import Invalid
from dd_hooks.memory.format.schema import CONTENT, Fields


def editable(fields: Fields, keys: tuple[str, ...] = CONTENT) -> Fields:
    """TOML has no null, and an empty list would stand in the way of a `[[table]]`."""
    return {key: _without_nulls(fields[key]) for key in keys if fields.get(key) not in (None, [])}


def to_toml(fields: Fields, keys: tuple[str, ...] = CONTENT) -> str:
    shown = editable(fields, keys)
    # A multi-line string cannot hold a carriage return, and would lose it.
    return tomli_w.dumps(shown, multiline_strings="\\r" not in json.dumps(shown), indent=2)


def from_toml(text: str) -> Fields:
    try:
        parsed = tomllib.loads(text.removeprefix("\ufeff"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Invalid(f"is not valid TOML: {error}") from None
    fields: Fields = json.loads(json.dumps(parsed, default=lambda date: date.isoformat()))
    return fields


def changes_in(edited: Fields, original: Fields) -> Fields:
    """Only what the person changed, so that the rest of the file stays as it is. None marks a removal."""
    shown = editable(original)
    return {key: edited.get(key) for key in {**shown, **edited} if edited.get(key) != shown.get(key)}


def difference(old: Fields, new: Fields) -> list[str]:
    before, after = to_toml(old).splitlines(), to_toml(new).splitlines()
    return list(difflib.unified_diff(before, after, lineterm="", n=2))[2:]


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value if item is not None] if isinstance(value, list) else value
