"""Claude Code."""

from __future__ import annotations

from dd_hooks.engine.native import dumps
from dd_hooks.hosts.claude.events import read_event, write_answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hosts.protocol import Host, Transcripts
    from dd_hooks.hosts.setup import Setup


class Claude:
    shell_variables = ("CLAUDECODE",)
    read_event = staticmethod(read_event)
    write_answer = staticmethod(write_answer)
    printed = staticmethod(dumps)

    def setup(self) -> Setup:
        from dd_hooks.hosts.claude.setup import SETUP

        return SETUP

    def transcripts(self) -> Transcripts:
        from dd_hooks.hosts.claude import transcripts

        return transcripts


HOST: Host = Claude()
