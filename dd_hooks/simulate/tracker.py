"""The files of a simulation: as its calls spell them out, and otherwise as they are today."""

from collections import defaultdict
from contextlib import suppress

from dd_hooks.checks.files.change import ChangedFile, FileChange, kinds_of_change
from dd_hooks.checks.files.tree import WorkingTree, fingerprint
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
        self._fingerprints: dict[str, str] = {}
        self._changed: list[str] = []  # a path each time that it changes
        self.running: dict[str, PlannedCall] = {}  # by the call's id
        self.turns: dict[str, dict[str, list[FileChange]]] = defaultdict(dict)  # by agent and path

    def exists(self, root: str, path: str) -> bool:
        if path in self._texts:
            return self._texts[path] is not None
        return self._today.exists(root, path)

    def text(self, root: str, path: str) -> str | None:
        if path in self._texts:
            return self._texts[path]
        return self._today.text(root, path)

    def fingerprint(self, root: str, path: str) -> str:
        if path in self._fingerprints:
            return self._fingerprints[path]
        if path not in self._texts:
            return self._today.fingerprint(root, path)
        self._fingerprints[path] = fingerprint(self._texts[path])
        return self._fingerprints[path]

    def changes(self) -> list[str]:
        return self._changed

    def branch(self, project: Project) -> str | None:
        return super().branch(project) if self.is_todays else self.recorded_branch

    def recall(self, path: str, call: Call) -> None:
        """How a recorded call found its file. One that it writes whole is new, unless it says otherwise."""
        if call.original is not None:
            self.put(path, call.original.replace("\r\n", "\n"))
        elif call.edits[0].content is not None and path not in self._texts:
            self.put(path, None)

    def knows(self, path: str) -> bool:
        """From a call, and not only as it is today."""
        return path in self._texts

    def put(self, path: str, text: str | None) -> None:
        self._texts[path] = text
        self._fingerprints.pop(path, None)
        self._changed.append(path)

    def change_unseen(self, path: str, by: Call) -> None:
        self._fingerprints[path] = f"after {by.id}"
        self._changed.append(path)


class SimulatedTracker(Tracker):
    def __init__(self, workspace: Workspace, tree: SimulatedTree) -> None:
        super().__init__(workspace)
        self._tree, self._turn = tree, tree.turns[workspace.agent.name]

    def before_call(self, planned: PlannedCall) -> None:
        self._tree.running[planned.call.id] = planned

    def after_call(self, call: Call, cwd: str) -> dict[str, FileChange]:
        planned = self._tree.running.pop(call.id, None)
        if planned is None or call.interrupted or call.task or (call.failed and not call.command):
            return {}
        changes = {}
        for path, edits in planned.edits_by_path().items():
            # Every file is followed, so that no check's verdict depends on what the others watch.
            change = self._follow(planned, path, edits)
            if not self._workspace.index.watches(path):
                continue
            if change:
                self._turn.setdefault(path, []).append(change)
            changes[path] = change or self._unseen_change(planned.project.root, path)
        return changes

    def _follow(self, planned: PlannedCall, path: str, edits: list[FileEdit]) -> FileChange | None:
        """Brings the tree up to date. The result is None if the call does not spell out the new text."""
        if file := planned.predict(path, edits):
            self._tree.put(path, file.current)
            return file.changes[0]
        if planned.deletes(path):
            return self._deletion(planned.project.root, path)
        self._tree.change_unseen(path, planned.call)
        return None

    def _unseen_change(self, root: str, path: str) -> FileChange:
        self._tell_if_unreadable(root, path)
        return FileChange(None, None, kinds_of_change(whole=False, existed=self._tree.exists(root, path)))

    def _tell_if_unreadable(self, root: str, path: str) -> None:
        try:
            self._tree.text(root, path)
        except Unreadable as error:
            self._workspace.person.fault(f"{path} {error}, and is not checked.")

    def _deletion(self, root: str, path: str) -> FileChange:
        before = None
        with suppress(Unreadable):
            before = self._tree.text(root, path)
        self._tree.put(path, None)
        return FileChange(before, None, ("edit",))

    def end_calls(self, notice: str = "") -> None:
        pass

    def changed_files(self) -> dict[str, list[ChangedFile]]:
        files = [ChangedFile(path, changes, changes[-1].after) for path, changes in self._turn.items()]
        return {self._workspace.project.root: files}

    def end_turn(self) -> None:
        self._turn.clear()
