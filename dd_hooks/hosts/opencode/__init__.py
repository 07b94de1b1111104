"""OpenCode."""

from dd_hooks.hosts import Host
from dd_hooks.hosts.opencode.events import read_event, write_answer

HOST = Host("opencode", ("OPENCODE",), read_event, write_answer)
