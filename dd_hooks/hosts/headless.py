"""Starting a person's own agent with one MCP server, and no other tool, hook or saved transcript."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from dd_hooks.engine.modules import imported
from dd_hooks.hosts.routes import Route
from dd_hooks.state.project import Project

AGENTS = ("claude", "codex")
SERVER = "dd-learn"
Cap = Literal["minutes", "calls", "cost"]


@dataclass(frozen=True)
class ClientJob:
    server: list[str]  # its command
    variables: list[str]  # those of the environment that it needs
    model: str
    most_calls: int
    most_dollars: float
    folder: Path  # which only the person can read, and which goes when the run ends


@dataclass
class ClientProgress:
    """What the client's stream has shown so far."""

    calls: list[str]  # the tools' names, as each call ends
    requested: dict[str, str] = field(default_factory=dict)  # those of the calls that have not, by id
    reply: str = ""
    dollars: float | None = None
    tokens: int | None = None
    cap: Cap | None = None  # which the client itself has reached
    failure: str = ""  # with its remedy
    notices: list[str] = field(default_factory=list)  # these may explain an end that gives no reason
    is_finished: bool = False


class Headless(Protocol):
    TITLE: str
    COUNTS_DOLLARS: bool
    LOG_IN: str  # the remedy

    def arguments(self, job: ClientJob, route: Route) -> list[str]:
        """The prompt goes on standard input."""

    def note(self, event: dict[str, Any], progress: ClientProgress) -> None: ...


def headless(name: str) -> Headless:
    module: Headless = imported(f"dd_hooks.hosts.{name}.headless")
    return module


def find_route(name: str, project: Project, cwd: Path, env: Mapping[str, str]) -> Route:
    """This says where an ordinary session of that client would send its requests, or raises `Invalid`."""
    route: Route = imported(f"dd_hooks.hosts.{name}.route").find_route(project, cwd, env)
    return route


def server_failure(reason: str) -> str:
    return f"our MCP server did not start ({reason}). Run `dd-hooks mcp --learn` to see why"
