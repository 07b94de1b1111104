"""Why a change to a memory is refused."""

from dd_hooks.engine.credentials import refuse_credentials
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.privacy import redact
from dd_hooks.memory.loading import MemoryFile

_LONGEST_REASON = 500


class Conflict(Invalid):
    """The file changed after it was shown."""


class Unseen(Invalid):
    """A decision would change memories that were not shown as they are now."""

    def __init__(self, memories: list[MemoryFile]) -> None:
        titles = " and ".join(f'"{each.memory.title}"' for each in memories)
        super().__init__(f"It would also change {titles}, whose present text you were not shown. Look again.")


def expect_status(loaded: MemoryFile, statuses: tuple[str, ...], remedy: str) -> None:
    if loaded.memory.status not in statuses:
        raise Invalid(Problem(f'"{loaded.memory.title}" is {loaded.memory.status}', remedy, "status"))


def storable_reason(reason: str) -> str:
    reason = redact("reason", reason)
    if not 0 < len(reason.strip()) <= _LONGEST_REASON:
        raise Invalid(Problem(f"say why, in 1 to {_LONGEST_REASON} characters", field="reason"))
    refuse_credentials("reason", reason)
    return reason.strip()
