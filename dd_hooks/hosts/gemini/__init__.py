"""Gemini CLI."""

from dd_hooks.hosts import Host
from dd_hooks.hosts.gemini.events import read_event, write_answer

HOST = Host("gemini", ("GEMINI_CLI",), read_event, write_answer)
