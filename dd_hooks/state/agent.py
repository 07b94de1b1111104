"""Where sessions keep their state, and one agent's share of it, held under a lock."""

from __future__ import annotations

import marshal

from dd_hooks.engine.native import digest
from dd_hooks.state.record import AgentRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Check
    from dd_hooks.state.folder import Folder
    from dd_hooks.state.lock import Lock
    from dd_hooks.state.project import Project
    from dd_hooks.state.request import Request

SESSIONS = "sessions-3"  # a change to what sessions store takes a new name
STARTS = "starts"  # the folder in which each session started
DAYS_KEPT = 30
_RECORD = "record"


def session_folder(project: Project, session: str) -> Folder:
    return project.home / SESSIONS / digest(project.shared_name, session)


class Agent:
    """An agent's state. Without a usable folder it still has a record, which lasts for this event only."""

    def __init__(self, project: Project, session: str, agent_id: str, seconds: float) -> None:
        self.name = digest(session, agent_id)
        self.folder = session_folder(project, session) / self.name
        self.failure: OSError | None = None
        self._lock: Lock | None = None
        try:
            self._lock = self.folder.lock("lock", seconds)
        except OSError as error:
            self.failure = error
        self.record = AgentRecord(self.folder.load(_RECORD) or {})
        self._saved = _bytes(self.record)

    @property
    def request(self) -> Request:
        """It is read anew each time, since another of the session's agents may have heard the person."""
        from dd_hooks.state.request import Request

        return Request(self.folder.parent)

    def is_released_from(self, check: Check, *, earlier_too: bool = False) -> bool:
        """Return whether the person asks for what the check is against, or did earlier in this turn."""
        if not check["unless_asked"]:
            return False
        request = self.request
        return check["memory"] in request.released or (
            earlier_too and check["memory"] in request.released_in_turn
        )

    def save(self) -> bool:
        """Whether the record as it stands is on disk."""
        if self.failure is None and (current := _bytes(self.record)) != self._saved:
            try:
                self.folder.save(_RECORD, vars(self.record))
                self._saved = current
            except OSError as error:
                self.failure = error
        return self.failure is None

    def probe(self) -> None:
        """Find out now whether the disk is full, and not when a change goes unchecked."""
        try:
            self.folder.write("probe", b"probe")
        except OSError as error:
            self.failure = error

    def release(self) -> None:
        if self._lock is not None:
            self._lock.release()


def _bytes(record: AgentRecord) -> bytes:
    # Format 2 has no back references, so it does not vary with object identity.
    return marshal.dumps(vars(record), 2)
