"""`.dd/config.json`. A bad setting falls back to its default alone."""

from __future__ import annotations

from difflib import get_close_matches
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationError

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.format.messages import describe
from dd_hooks.memory.format.schema import AnyCase, Model
from dd_hooks.state.files import MIB, Unreadable, read_inside
from dd_hooks.state.json_files import parse_object
from dd_hooks.state.project import CONFIG
from dd_hooks.state.shapes import Settings


def _switch(value: object) -> object:
    return value.get("enabled", False) if isinstance(value, dict) else value


class Retire(Model):
    after_sessions: int = Field(default=50, ge=1)


class Config(Model):
    project_id: str = ""
    delivery_limit: int = Field(default=10_000, ge=400)
    guard: Annotated[Literal["off", "checks", "traps"], AnyCase] = "off"
    auto_accept: Annotated[bool, BeforeValidator(_switch)] = False
    capture: Annotated[bool, BeforeValidator(_switch)] = True
    early: bool = False
    share_notes: bool = False
    retire: Retire = Field(default_factory=Retire)

    def settings(self) -> Settings:
        return {
            "delivery_limit": self.delivery_limit,
            "guard": self.guard,
            "auto_accept": self.auto_accept,
            "capture": self.capture,
            "early": self.early,
        }


def read_config(root: str) -> tuple[Config, list[Problem]]:
    """The settings in force, and what is wrong with the file."""
    try:
        content = read_inside(root, CONFIG, MIB)
        fields = {} if content is None else parse_object(content)
    except Unreadable as error:
        return Config(), [Problem(str(error))]
    except Invalid as error:
        return Config(), error.problems
    misspelt = [
        Problem("is ignored", f"write it as {meant}", repr(key))
        for key in fields
        if key not in Config.model_fields
        for meant in get_close_matches(key[:100].lower(), Config.model_fields.keys() - fields, 1, 0.8)
    ]
    try:
        return Config.model_validate(fields), misspelt
    except ValidationError as error:
        bad = {detail["loc"][0] for detail in error.errors()}
        config = Config.model_validate({key: value for key, value in fields.items() if key not in bad})
        return config, misspelt + describe(error)


def worded(problems: list[Problem]) -> list[str]:
    return [
        f"{CONFIG}: {problem}. The default applies."
        if problem.field
        else f"{CONFIG} {problem}. The defaults apply."
        for problem in problems
    ]
