"""All that is known of each host. This is the registry: a host is a folder here with a `HOST`."""

from __future__ import annotations

from dd_hooks.engine.modules import imported
from dd_hooks.engine.native import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from dd_hooks.hosts.event import Answer, Event
    from dd_hooks.hosts.protocol import Transcripts
    from dd_hooks.hosts.setup import Setup

HOSTS = ("claude", "codex", "gemini", "copilot", "opencode")
_SET_BY_OTHER_AGENTS = ("CURSOR_AGENT",)


class Host:
    """Its `setup.py` and `transcripts.py` are imported on demand, since an event must not pay for them."""

    def __init__(
        self,
        name: str,
        shell_variables: tuple[str, ...],
        read_event: Callable[[Mapping[str, object], Mapping[str, str]], Event | None],
        write_answer: Callable[[str, Answer], dict[str, object]],
        *,
        printed: Callable[[dict[str, object]], str] = dumps,
    ) -> None:
        self.name = name
        self.shell_variables = shell_variables  # one of these is set where its agent runs commands
        self.read_event = read_event  # gives None for an event of no interest, and raises BadPayload
        self.write_answer = write_answer
        self.printed = printed  # that answer as it goes to standard output

    def setup(self) -> Setup:
        setup: Setup = imported(f"dd_hooks.hosts.{self.name}.setup").SETUP
        return setup

    def transcripts(self) -> Transcripts:
        reader: Transcripts = imported(f"dd_hooks.hosts.{self.name}.transcripts")
        return reader


def host_named(name: str) -> Host:
    host: Host = imported(f"dd_hooks.hosts.{name}").HOST
    return host


def in_agents_shell(env: Mapping[str, str]) -> bool:
    variables = [variable for name in HOSTS for variable in host_named(name).shell_variables]
    return any(env.get(variable) for variable in (*variables, *_SET_BY_OTHER_AGENTS))
