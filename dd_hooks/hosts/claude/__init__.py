"""Claude Code."""

from dd_hooks.hosts import Host
from dd_hooks.hosts.claude.events import read_event, write_answer

HOST = Host("claude", ("CLAUDECODE",), read_event, write_answer)
