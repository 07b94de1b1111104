"""`.dd/config.json`. A bad setting falls back to its default alone."""

from contextlib import suppress
from difflib import get_close_matches
from typing import Annotated, Literal

import bracex
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from dd_hooks.engine.compile.field_types import AnyCase, Listed
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.format.messages import describe
from dd_hooks.memory.format.schema import Model
from dd_hooks.state.files import MIB, Unreadable, read_inside
from dd_hooks.state.json_files import parse_object
from dd_hooks.state.project import CONFIG
from dd_hooks.state.shapes import Settings

_NAMING_STORES = ("packages", "include")


def _switch(value: object) -> object:
    return value.get("enabled", False) if isinstance(value, dict) else value


def _inner_folder(text: str) -> str:
    folder = text.strip().replace("\\", "/")
    parts = [part for part in folder.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or folder.startswith(("/", "~")) or folder[1:2] == ":" or "\0" in folder:
        raise ValueError(
            f"{text[:80]!r} is no folder inside the project; give its path from the root, with no `..` in it"
        )
    try:
        bracex.expand(folder)
    except bracex.ExpansionLimitException:
        raise ValueError(f"{text[:80]!r} has too many brace expansions; use a wildcard") from None
    return "/".join(parts)


Folders = Annotated[list[Annotated[str, Field(max_length=300), AfterValidator(_inner_folder)]], Listed]


class Retire(Model):
    after_sessions: int = Field(default=50, ge=1)


class Config(Model):
    project_id: str = ""
    delivery_limit: int = Field(default=10_000, ge=400)
    guard: Annotated[Literal["off", "checks", "traps"], AnyCase] = "off"
    auto_accept: Annotated[bool, BeforeValidator(_switch)] = False
    capture: Annotated[bool, BeforeValidator(_switch)] = True
    keep_counts: bool = True
    early: bool = False
    share_notes: bool = False
    packages: Folders = Field(default_factory=list)
    include: Folders = Field(default_factory=list)
    retire: Retire = Field(default_factory=Retire)

    def settings(self) -> Settings:
        return {
            "delivery_limit": self.delivery_limit,
            "guard": self.guard,
            "auto_accept": self.auto_accept,
            "capture": self.capture,
            "early": self.early,
            "packages": self.packages,
            "include": self.include,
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
        for key, *within in reversed([detail["loc"] for detail in error.errors()]):
            value = fields.get(str(key))
            if isinstance(value, list) and within and isinstance(within[0], int):
                del value[within[0]]  # the list's other entries still count
            else:
                fields.pop(str(key), None)
        return Config.model_validate(fields), misspelt + describe(error)


def hiding_stores(root: str) -> list[str]:
    """The config's problems that leave a package or an included folder out, or may."""
    _, problems = read_config(root)
    if any(not problem.field for problem in problems):
        with suppress(Unreadable):
            letters = (read_inside(root, CONFIG, MIB) or b"").replace(b"\0", b"")
            if not any(key.encode() in letters for key in _NAMING_STORES):
                return []
        return worded(problems)
    return worded([problem for problem in problems if problem.key in _NAMING_STORES])


def worded(problems: list[Problem]) -> list[str]:
    return list(map(_with_consequence, problems))


def _with_consequence(problem: Problem) -> str:
    if not problem.field:
        return f"{CONFIG} {problem}. The defaults apply."
    consequence = "That entry is left out" if problem.field.endswith("]") else "The default applies"
    return f"{CONFIG}: {problem}. {consequence}."
