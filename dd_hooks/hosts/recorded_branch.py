"""The branch as a transcript records it, which falls behind when the agent switches."""

import re

_MAY_SWITCH = re.compile(r"\bgit\b.*\b(switch|checkout)\b|\bgh pr checkout\b")
_MOST_CHARACTERS = 4000


class RecordedBranch:
    """Claude Code takes a moment to notice a switch, and Codex records only the first branch."""

    def __init__(self) -> None:
        self._recorded: str | None = None
        self._is_in_doubt = False

    @property
    def name(self) -> str | None:
        return None if self._is_in_doubt else self._recorded

    def note(self, recorded: object) -> None:
        # HEAD may be a rebase, which is on a branch.
        name = recorded if isinstance(recorded, str) and recorded not in ("", "HEAD") else None
        if name != self._recorded:
            self._recorded, self._is_in_doubt = name, False

    def note_command(self, command: object) -> None:
        if _MAY_SWITCH.search(str(command)[:_MOST_CHARACTERS]):
            self._is_in_doubt = True

    def trust(self) -> None:
        self._is_in_doubt = False
