"""Wording pydantic's errors as a field and a remedy."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from dd_hooks.engine.errors import Invalid, Problem

Parsed = TypeVar("Parsed", bound=BaseModel)


def validated(model: type[Parsed], fields: object, context: object = None) -> Parsed:
    try:
        return model.model_validate(fields, context=context)
    except ValidationError as error:
        raise Invalid(*describe(error)) from None


def field_name(location: tuple[int | str, ...]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def describe(error: ValidationError) -> list[Problem]:
    problems = [(field_name(detail["loc"]), _problem(detail)) for detail in error.errors()]
    return [replace(each, field=".".join(filter(None, (field, each.field)))) for field, each in problems]


def _problem(detail: Mapping[str, Any]) -> Problem:
    value, context = detail["input"], detail.get("ctx", {})
    match detail["type"]:
        case "missing":
            return Problem("is missing", "add it")
        case "string_too_long":
            return Problem(f"has {len(value):,} characters", f"shorten it to {context['max_length']:,}")
        case "value_error":
            (raised,) = context["error"].args
            return raised if isinstance(raised, Problem) else Problem(raised)
        case "model_type":
            return Problem(f"should be an object with fields, not {_short(value)}")
    return Problem(f"{detail['msg'].replace('Input should', 'should')}, not {_short(value)}")


def _short(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:59] + "…"
