"""The versions through which one agent took each file in this turn."""

from __future__ import annotations

from dd_hooks.state.native import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.blame import Change
    from dd_hooks.state.folder import Folder
    from dd_hooks.state.shapes import History, Step


class Lost(Exception):
    """A kept version has been deleted or damaged."""


class Histories:
    def __init__(self, agent_folder: Folder) -> None:
        self._files = agent_folder / "histories"
        self._versions = agent_folder / "versions"

    def keep(self, text: str | None) -> str | None:
        """Store a version of a file, and give its name."""
        if text is None:
            return None
        name, content = digest(text), text.encode("utf-8", "surrogatepass")
        if self._versions.read(name) != content:
            self._versions.write(name, content)
        return name

    def stored(self) -> set[str | None]:
        return {None, *self._versions.names()}

    def text(self, name: str | None) -> str | None:
        if name is None:
            return None
        try:
            text = (self._versions.read(name) or b"").decode("utf-8", "surrogatepass")
        except UnicodeError:
            text = ""
        if digest(text) != name:
            self._versions.remove(name)
            raise Lost
        return text

    def add(self, root: str, path: str, change: Change, moved_from: str | None = None) -> None:
        earlier = self._files.load(digest(root, moved_from or path))
        steps: list[Step] = earlier["steps"] if earlier else []
        before, after = self.keep(change.before), self.keep(change.after)
        arrivals = [(self.keep(old), self.keep(new)) for old, new in change.arrivals]
        if steps and steps[-1][1:] == (before, change.kinds, []) and not arrivals and after is not None:
            before = steps.pop()[0]  # nobody came between, so two steps are one
        history: History = {
            "root": root,
            "path": path,
            "steps": [*steps, (before, after, change.kinds, arrivals)],
        }
        self._files.save(digest(root, path), history)
        if moved_from:
            self._files.remove(digest(root, moved_from))

    def changes(self, history: History) -> list[Change]:
        from dd_hooks.engine.blame import Change

        return [
            Change(
                self.text(before), self.text(after), kinds, [(self.text(a), self.text(b)) for a, b in arrived]
            )
            for before, after, kinds, arrived in history["steps"]
        ]

    def all(self) -> list[History]:
        found = filter(None, map(self._files.load, self._files.names()))
        return sorted(found, key=lambda history: (history["root"], history["path"]))

    def clear(self, still_needed: set[str | None]) -> None:
        for name in self._files.names():
            self._files.remove(name)
        for name in self._versions.names():
            if name not in still_needed:
                self._versions.remove(name)
