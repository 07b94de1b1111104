"""GitHub Copilot CLI."""

from dd_hooks.hosts import Host
from dd_hooks.hosts.copilot.events import printed, read_event, write_answer

HOST = Host("copilot", ("COPILOT_CLI",), read_event, write_answer, printed=printed)
