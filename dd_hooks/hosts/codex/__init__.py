"""Codex CLI."""

from dd_hooks.hosts import Host
from dd_hooks.hosts.codex.events import read_event, write_answer

_SHELL_VARIABLES = ("CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED")
HOST = Host("codex", _SHELL_VARIABLES, read_event, write_answer)
