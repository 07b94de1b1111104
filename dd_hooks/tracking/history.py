"""The versions through which one agent took each file in this turn."""

from __future__ import annotations

from dd_hooks.tracking.copies import FOLDER, Copies
from dd_hooks.tracking.workspace import LAST_SCAN, OPEN_CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.files.change import FileChange
    from dd_hooks.state.folder import Folder
    from dd_hooks.tracking.shapes import FileHistory, FileStep


_DAYS_IDLE = 1
_HISTORIES, _ATTEMPTS = "changed-files", "attempts"


class Histories:
    def __init__(self, agent_folder: Folder) -> None:
        self._folder, self.attempts = agent_folder, agent_folder / _ATTEMPTS
        self.copies = Copies(agent_folder)

    def add(self, root: str, changes: dict[str, FileChange], origins: dict[str, str]) -> None:
        """`origins` has, for a renamed file, the path that it had."""
        histories = self._load()
        pairs = [pair for each in changes.values() for pair in [(each.before, each.after), *each.from_git]]
        names = self.copies.keep_all([text for pair in pairs for text in pair])
        for path, change in changes.items():
            earlier = histories.pop((root, origins.get(path, path)), None)
            steps: list[FileStep] = earlier["steps"] if earlier else []
            step: FileStep = {
                "before": names[change.before],
                "after": names[change.after],
                "kinds": change.kinds,
                "from_git": [(names[old], names[new]) for old, new in change.from_git],
            }
            if steps and _continues(steps[-1], step):
                step["before"] = steps.pop()["before"]
            histories[root, path] = {"root": root, "path": path, "steps": [*steps, step]}
        self._folder.save(_HISTORIES, histories)

    def _load(self) -> dict[tuple[str, str], FileHistory]:
        return self._folder.load(_HISTORIES) or {}

    def changes(self, history: FileHistory) -> list[FileChange]:
        from dd_hooks.checks.files.change import FileChange

        text = self.copies.text
        return [
            FileChange(
                text(step["before"]),
                text(step["after"]),
                step["kinds"],
                [(text(old), text(new)) for old, new in step["from_git"]],
            )
            for step in history["steps"]
        ]

    def all(self) -> list[FileHistory]:
        return [history for _, history in sorted(self._load().items())]

    def clear(self) -> None:
        """The turn has been judged."""
        self._folder.remove(_HISTORIES)
        for name in self.attempts.names():
            self.attempts.remove(name)
        self.drop_spare_copies()

    def drop_spare_copies(self) -> None:
        """Keep only what an unjudged change needs."""
        needed: set[str | None] = set()
        for history in self.all():
            for step in history["steps"]:
                needed.update((step["before"], step["after"]), *step["from_git"])
        open_calls = self._folder / OPEN_CALLS
        for name in open_calls.names():  # removing the folder would load `shutil`, which costs a Python start
            open_calls.remove(name)
        self._folder.remove(LAST_SCAN)
        self.copies.drop(needed)


def _continues(first: FileStep, second: FileStep) -> bool:
    """Nobody came between, so the two steps are one."""
    if first["from_git"] or second["from_git"] or second["after"] is None:
        return False
    return first["after"] == second["before"] and first["kinds"] == second["kinds"]


def drop_copies_of(session: Folder) -> None:
    for agent in session.names():
        if FOLDER in (session / agent).names():
            Histories(session / agent).drop_spare_copies()


def drop_idle_copies(sessions: Folder) -> None:
    """Those of sessions that crashed, or that were interrupted and never resumed."""
    for session in (sessions / name for name in sessions.names()):
        session.prune(_DAYS_IDLE, FOLDER)
        for agent in session.names():
            (session / agent).prune(_DAYS_IDLE, FOLDER)
