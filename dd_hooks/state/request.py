"""Which checks the person's request has released. A session's agents share this, and it holds no text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.folder import Folder

_FILE = "request"


class Request:
    """Its sets hold the ids of memories."""

    def __init__(self, session: Folder) -> None:
        self.released: set[str] = set()
        self.released_in_turn: set[str] = set()  # at any time since the changed files were last judged
        self.offered: set[str] | None = None  # by the question that ended the last reply, if one did
        self.turn: str | None = None  # the id of the turn that is under way; empty if the host gives none
        vars(self).update(session.load(_FILE) or {})

    def save(self, session: Folder) -> None:
        """Raises OSError."""
        session.save(_FILE, vars(self))
