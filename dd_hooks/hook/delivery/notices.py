"""What the person is told. Nothing is said twice in a session."""

from __future__ import annotations

from dd_hooks.engine.native import digest
from dd_hooks.engine.text import one_line
from dd_hooks.state.agent import session_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Check
    from dd_hooks.state.folder import Folder
    from dd_hooks.state.log import EventLog
    from dd_hooks.state.project import Project

_MOST_LINES = 25


class Notices:
    def __init__(self, project: Project, session: str, log: EventLog) -> None:
        self._project, self._session, self._log = project, session, log
        self._lines: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._lines)

    def say(self, line: str) -> None:
        self._lines.append(line)

    def once(self, line: str, key: str = "", *, if_unrecorded: bool = True) -> None:
        if _is_new(session_folder(self._project, self._session), key or line, if_unrecorded):
            self.say(line)

    def fault(self, message: str) -> None:
        self._log.add("error", detail=message)
        self.once(message)

    def undecided(self, check: Check, place: str, reason: str) -> None:
        self._log.add("timeout", memory=check["memory"], path=place)
        self.once(
            f'the check of "{check["title"]}" ({check["memory"]}) was not applied to {place}: {reason}.'
        )

    def each_once(self, lines: list[str], *, ever: bool = False) -> None:
        """For lists that every event carries: one look shows that there is nothing new in it."""
        folder = self._project.shared_state if ever else session_folder(self._project, self._session)
        if lines and _is_new(folder, "all:" + "\n".join(lines)):
            self._lines += [line for line in lines if _is_new(folder, line)]

    def message(self) -> str:
        lines = [one_line(line, 700) for line in self._lines[:_MOST_LINES]]
        if len(self._lines) > _MOST_LINES:
            lines.append(f"And {len(self._lines) - _MOST_LINES:,} more.")
        return "dd-hooks: " + "\n".join(lines) if lines else ""


def _is_new(folder: Folder, key: str, if_unrecorded: bool = True) -> bool:
    try:
        return (folder / "told").claim(digest(key))
    except OSError:  # better twice than never
        return if_unrecorded
