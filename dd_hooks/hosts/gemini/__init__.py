"""Gemini CLI."""

from __future__ import annotations

from dd_hooks.engine.native import dumps
from dd_hooks.hosts.gemini.events import read_event, write_answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hosts.protocol import Host
    from dd_hooks.hosts.setup import Setup


class Gemini:
    shell_variables = ("GEMINI_CLI",)
    read_event = staticmethod(read_event)
    write_answer = staticmethod(write_answer)
    printed = staticmethod(dumps)

    def setup(self) -> Setup:
        from dd_hooks.hosts.gemini.setup import SETUP

        return SETUP

    def transcripts(self) -> None:
        return None


HOST: Host = Gemini()
