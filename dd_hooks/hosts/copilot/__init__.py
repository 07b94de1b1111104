"""GitHub Copilot CLI."""

from __future__ import annotations

from dd_hooks.hosts.copilot.events import printed, read_event, write_answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hosts.protocol import Host
    from dd_hooks.hosts.setup import Setup


class Copilot:
    shell_variables = ("COPILOT_CLI",)
    read_event = staticmethod(read_event)
    write_answer = staticmethod(write_answer)
    printed = staticmethod(printed)

    def setup(self) -> Setup:
        from dd_hooks.hosts.copilot.setup import SETUP

        return SETUP

    def transcripts(self) -> None:
        return None


HOST: Host = Copilot()
