"""Types for pydantic that are forgiving about spelling."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from dd_hooks.engine.errors import Problem


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError(Problem("is blank", "fill it in"))
    return text


AnyCase = BeforeValidator(_lowered)
Listed = BeforeValidator(_listed)
NotBlank = AfterValidator(_not_blank)
Text = Annotated[str, NotBlank]
Texts = Annotated[list[Text], Listed]
