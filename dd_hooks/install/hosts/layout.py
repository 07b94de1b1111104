"""What `init` needs to know about a host."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dd_hooks.hook.visit import DEADLINE_SECONDS
from dd_hooks.state.project import Project

SCOPES = ("local", "shared", "user")
TIMEOUT_SECONDS = DEADLINE_SECONDS + 6
OUR_TOOLS = "(memory_propose|mem_save|mem_update|mem_delete|mem_search|mem_get_observation)"


@dataclass(frozen=True)
class Places:
    hooks: Path
    servers: Path
    server_keys: tuple[str, ...]  # the way to the table of MCP servers in that file


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    matchers: dict[str, list[str]]  # for each event; "" matches every one
    places: Callable[[Project, str], Places]  # by scope
    hook: Callable[[str, str], dict[str, Any]]  # by scope and event
    next_step: str
    server_fields: dict[str, Any]  # what the MCP server's entry needs beside its command
    allows_comments: bool = False  # in its JSON settings


def user_folder(variable: str, default: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)
