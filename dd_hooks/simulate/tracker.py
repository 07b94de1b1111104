"""The files of a simulation: as its calls spell them out, and otherwise as they are today."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from dd_hooks.checks.copies import put_back
from dd_hooks.checks.files.change import ChangedFile, FileChange, kinds_of_change
from dd_hooks.checks.files.tree import ABSENT, WorkingTree
from dd_hooks.checks.planned import PlannedCall
from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.state.files import Unreadable
from dd_hooks.state.project import Project
from dd_hooks.tracking.tracker import Tracker
from dd_hooks.tracking.workspace import Workspace


class SimulatedTree(WorkingTree):
    """The files of one session. All its worktrees are taken for one."""

    is_real = False

    def __init__(self, today: WorkingTree, *, is_todays: bool) -> None:
        """`today` is asked for the files that no call has spelled out."""
        self._today = today
        self.is_todays = is_todays
        self.recorded_branch: str | None = None
        self._texts: dict[str, str | None] = {}  # as last known
        self._fingerprints: dict[str, str] = {}  # of the files that were last changed unseen
        self._changed: list[str] = []  # a path each time that it changes
        self._postponed: dict[str, list[Callable[[], None]]] = defaultdict(list)  # by path
        self.running: dict[str, PlannedCall] = {}  # by the call's id
        self.turns: dict[str, dict[str, list[FileChange]]] = defaultdict(dict)  # by agent and path

    def postpone(self, path: str, change: Callable[[], None]) -> None:
        """Make a change to a file only when the file is next needed, which most never are."""
        self._postponed[path].append(change)

    def _catch_up(self, path: str) -> None:
        for change in self._postponed.pop(path, ()):
            change()

    def exists(self, root: str, path: str) -> bool:
        self._catch_up(path)
        if path in self._texts:
            return self._texts[path] is not None
        return self._today.exists(root, path)

    def text(self, root: str, path: str) -> str | None:
        self._catch_up(path)
        if path in self._texts:
            return self._texts[path]
        return self._today.text(root, path)

    def fingerprint(self, root: str, path: str) -> str:
        self._catch_up(path)
        if path in self._fingerprints:
            return self._fingerprints[path]
        if path in self._texts:
            return self.fingerprint_of(self._texts[path])
        with suppress(Unreadable):
            text = self._today.text(root, path)
            if text is not None:
                return self.fingerprint_of(text)
        return self._today.fingerprint(root, path)

    def fingerprint_of(self, text: str | None) -> str:
        """None of these outlasts the process, so Python's own hash will do, which is far quicker."""
        if text is None:
            return ABSENT
        return str(hash(text))

    def changes(self) -> list[str]:
        return self._changed

    def branch(self, project: Project) -> str | None:
        return super().branch(project) if self.is_todays else self.recorded_branch

    def recall(self, path: str, call: Call) -> None:
        """How a recorded call found its file. One that it writes whole is new, unless it says otherwise."""
        if call.original is not None:
            self.put(path, call.original.replace("\r\n", "\n"))
        elif call.edits[0].content is not None and not self.knows(path):
            self.put(path, None)

    def knows(self, path: str) -> bool:
        """From a call, and not only as it is today."""
        self._catch_up(path)
        return path in self._texts

    def put(self, path: str, text: str | None) -> None:
        self._postponed.pop(path, None)
        self._texts[path] = text
        self._fingerprints.pop(path, None)
        self._changed.append(path)

    def change_unseen(self, path: str, by: Call) -> None:
        self._catch_up(path)
        self._fingerprints[path] = f"after {by.id}"
        self._changed.append(path)

    def follow(self, planned: PlannedCall, path: str, edits: list[FileEdit]) -> FileChange | None:
        """Make a call's change to one file. Return None if the call does not spell out the new text."""
        file = planned.predict(path, edits)
        if file:
            self.put(path, file.current)
            return file.changes[0]
        if not planned.deletes(path):
            self.change_unseen(path, planned.call)
            return None
        deletion = planned.deletion_of(path)
        self.put(path, None)
        return deletion.changes[0]


def makes_its_changes(call: Call) -> bool:
    """A command that fails may have changed files first."""
    return not (call.interrupted or call.task or (call.failed and not call.command))


class SimulatedTracker(Tracker):
    def __init__(self, workspace: Workspace, tree: SimulatedTree) -> None:
        super().__init__(workspace)
        self._tree, self._turn = tree, tree.turns[workspace.agent.name]

    def before_call(self, planned: PlannedCall) -> None:
        self._tree.running[planned.call.id] = planned

    def after_call(self, call: Call, cwd: str) -> dict[str, FileChange]:
        planned = self._tree.running.pop(call.id, None)
        if planned is None or not makes_its_changes(call):
            return {}
        changes = {}
        unchanged = put_back(planned)
        for path, edits in planned.edits_by_path().items():
            if path in unchanged:
                continue
            # Every file is followed, so that no check's verdict depends on what the others watch.
            change = self._tree.follow(planned, path, edits)
            if not self._workspace.index.watches(path):
                continue
            if change:
                self._turn.setdefault(path, []).append(change)
            changes[path] = change or self._unseen_change(planned.project.root, path)
        return changes

    def _unseen_change(self, root: str, path: str) -> FileChange:
        self._tell_if_unreadable(root, path)
        return FileChange(None, None, kinds_of_change(whole=False, existed=self._tree.exists(root, path)))

    def _tell_if_unreadable(self, root: str, path: str) -> None:
        try:
            self._tree.text(root, path)
        except Unreadable as error:
            self._workspace.person.fault(f"{path} {error}, and is not checked.")

    def end_calls(self, notice: str = "") -> None:
        pass

    def changed_files(self) -> dict[str, list[ChangedFile]]:
        files = [ChangedFile(path, changes, changes[-1].after) for path, changes in self._turn.items()]
        return {self._workspace.project.root: files}

    def end_turn(self) -> None:
        self._turn.clear()
