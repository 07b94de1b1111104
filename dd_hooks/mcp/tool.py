"""What a tool is."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from dd_hooks.engine.errors import Invalid
from dd_hooks.memory.messages import describe
from dd_hooks.memory.store import Store
from dd_hooks.state.folder import state_folder
from dd_hooks.state.project import find_project


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]
    run: Callable[[dict[str, Any]], str]
    read_only: bool = False


def tool(arguments: type[BaseModel], *, read_only: bool = False) -> Callable[[Callable[[Any], str]], Tool]:
    """Make a tool of a function: its name, its docstring, and a model of its arguments."""

    def wrap(function: Callable[[Any], str]) -> Tool:
        def run(given: dict[str, Any]) -> str:
            try:
                parsed = arguments.model_validate(
                    {key: value for key, value in given.items() if value is not None}
                )
            except ValidationError as error:
                raise Invalid(*describe(error)) from None
            return function(parsed)

        description = " ".join((function.__doc__ or "").split())
        return Tool(function.__name__, description, _lean(arguments.model_json_schema()), run, read_only)

    return wrap


def _lean(schema: dict[str, Any], definitions: dict[str, Any] | None = None) -> dict[str, Any]:
    """Without what only costs the model tokens, and without references, which some hosts cannot follow."""
    definitions = definitions or schema.get("$defs", {})
    choices = [choice for choice in schema.get("anyOf", ()) if choice.get("type") != "null"]
    if len(choices) == 1:
        schema = {key: value for key, value in schema.items() if key != "anyOf"} | choices[0]
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    lean = {
        k: v
        for k, v in schema.items()
        if k not in ("title", "default", "$defs", "$ref", "additionalProperties")
    }
    if "properties" in lean:
        lean["properties"] = {name: _lean(value, definitions) for name, value in lean["properties"].items()}
    if "items" in lean:
        lean["items"] = _lean(lean["items"], definitions)
    return lean


def current_store() -> Store:
    """Looked up on each call, so that `init` counts without a restart."""
    start = os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
    project = find_project(start, state_folder(os.environ))
    if project is None:
        raise Invalid(f"{start} has no .dd/ folder. Ask the user to run `dd-hooks init` there.")
    return Store(project)
