"""What the person typed while the agent was working. Some versions record that only as it passes a queue."""

from dd_hooks.hosts.entries import string
from dd_hooks.hosts.protocol import Fields


class PromptQueue:
    def __init__(self) -> None:
        self._waiting: list[str] = []
        self._taken: list[tuple[str, str]] = []  # with the time at which each joined the running turn

    def note(self, line: Fields) -> None:
        """`remove` gives a prompt to the running turn. `dequeue` starts the next turn, which has a line."""
        operation = line.get("operation")
        if operation == "enqueue":
            self._waiting.append(string(line.get("content")))
        elif operation == "popAll":  # the person took them back
            self._waiting.clear()
        elif self._waiting:
            content = string(line.get("content"))
            text = self._waiting.pop(self._waiting.index(content) if content in self._waiting else 0)
            if operation == "remove" and text.strip():
                self._taken.append((string(line.get("timestamp")), text))

    def note_recorded(self, text: str) -> None:
        """Other versions also give it a line of its own."""
        self._taken = [(at, taken) for at, taken in self._taken if taken.strip() not in text]
        self._waiting = ["" if waiting.strip() == text.strip() else waiting for waiting in self._waiting]

    def unrecorded(self) -> list[tuple[str, str]]:
        taken = self._taken
        self._taken = []
        return taken
