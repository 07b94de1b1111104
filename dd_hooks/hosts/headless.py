"""Starting a person's own agent with one MCP server, and no other tool, hook or saved transcript."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from dd_hooks.engine.modules import imported

AGENTS = ("claude", "codex")
SERVER = "dd-learn"
Cap = Literal["minutes", "calls", "cost"]


@dataclass(frozen=True)
class Job:
    server: list[str]  # its command
    variables: list[str]  # those of the environment that it needs
    model: str
    most_calls: int
    most_dollars: float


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
    is_finished: bool = False


class Headless(Protocol):
    TITLE: str
    COUNTS_DOLLARS: bool
    LOG_IN: str  # the remedy

    def provider(self, env: Mapping[str, str]) -> str: ...

    def billed_key(self, env: Mapping[str, str]) -> str:
        """The variable whose key would be used in place of a subscription, if any."""

    def login_test(self, env: Mapping[str, str]) -> list[str]:
        """Arguments that exit 0 if it is logged in, and send nothing; or none, if no login is needed."""

    def arguments(self, job: Job, env: Mapping[str, str]) -> list[str]:
        """The prompt goes on standard input."""

    def environment(self, env: Mapping[str, str]) -> dict[str, str]: ...

    def note(self, event: dict[str, Any], progress: ClientProgress) -> None: ...


def headless(name: str) -> Headless:
    module: Headless = imported(f"dd_hooks.hosts.{name}.headless")
    return module


def server_failure(reason: str) -> str:
    return f"our MCP server did not start ({reason}). Run `dd-hooks mcp --learn` to see why"
