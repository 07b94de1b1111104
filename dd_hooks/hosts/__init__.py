"""All that is known of each host. This is the registry: a host is a folder here with a `HOST`."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.hosts.protocol import Host

HOSTS = ("claude", "codex", "gemini", "copilot", "opencode")
_SET_BY_OTHER_AGENTS = ("CURSOR_AGENT",)


def host_named(name: str) -> Host:
    __import__(module := f"dd_hooks.hosts.{name}")
    host: Host = sys.modules[module].HOST
    return host


def in_agents_shell(env: Mapping[str, str]) -> bool:
    variables = [variable for name in HOSTS for variable in host_named(name).shell_variables]
    return any(env.get(variable) for variable in (*variables, *_SET_BY_OTHER_AGENTS))
