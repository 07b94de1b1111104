"""What this machine remembers of the last `dd-hooks learn`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.project import Project

CONVERSATIONS_UNTIL_A_REMINDER = 25


class LastLearning:
    def __init__(self, project: Project) -> None:
        self._folder = project.shared_state / "learning"

    @property
    def read_until(self) -> dict[str, str]:
        """For each conversation that a finished run had, the time of its last event."""
        return self._folder.load("read") or {}

    @property
    def given_paths(self) -> list[str]:
        """Those of `--from`, where cited moments are to be found again."""
        return self._folder.load("from") or []

    def note_given(self, paths: list[str]) -> None:
        self._folder.save("from", list(dict.fromkeys([*self.given_paths, *paths]))[-20:])

    def note_finished(self, read_until: dict[str, str]) -> None:
        self._folder.save("read", self.read_until | read_until)
        self._folder.save("since", 0)

    def count_conversation(self) -> bool:
        """True once, when enough have started since a run. Never for one who has not used it."""
        since = self._folder.load("since")
        if since is None or since >= CONVERSATIONS_UNTIL_A_REMINDER:
            return False
        self._folder.save("since", since + 1)
        return bool(since + 1 == CONVERSATIONS_UNTIL_A_REMINDER)
