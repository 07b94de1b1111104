"""Wording pydantic's errors as a field and a remedy."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError


def field_name(location: tuple[int | str, ...]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def describe(error: ValidationError) -> list[str]:
    return [f"{field_name(detail['loc'])}: {_remedy(detail)}".removeprefix(": ") for detail in error.errors()]


def _remedy(detail: Mapping[str, Any]) -> str:
    value, context = detail["input"], detail.get("ctx", {})
    match detail["type"]:
        case "missing":
            return "is missing; add it"
        case "string_too_long":
            return f"has {len(value):,} characters; shorten it to {context['max_length']:,}"
        case "value_error":
            return str(context["error"])
        case "model_type":
            return f"should be an object with fields, not {_short(value)}"
    return f"{detail['msg'].replace('Input should', 'should')}, not {_short(value)}"


def _short(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:59] + "…"
