"""How a turn ends, in terms that no host owns."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class TurnEnd:
    def __init__(self) -> None:
        self.reply: Callable[[], str] = str  # the last message; a host may have to look for it
        self.waits_for_subagent = False
        self.tasks: list[str] | None = None  # the commands that still run; None if the host does not say
        self._last_message: str | None = None

    def last_message(self) -> str:
        if self._last_message is None:
            self._last_message = self.reply()
        return self._last_message
