"""The files of a simulation: as its calls spell them out, and otherwise as they are today."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from dd_hooks.checks.change import ChangedFile, FileChange, kinds_of_change
from dd_hooks.checks.planned import PlannedCall
from dd_hooks.checks.tree import WorkingTree, fingerprint
from dd_hooks.engine.call import Call
from dd_hooks.state.files import Unreadable
from dd_hooks.state.project import Project
from dd_hooks.tracking.tracker import Tracker
from dd_hooks.tracking.workspace import Workspace

MayRead = Callable[[str], bool]  # whether today's text of a file may show in a result


class SimulatedTree(WorkingTree):
    """Of one session. All its worktrees are taken for one."""

    is_real = False

    def __init__(self, *, is_todays: bool, may_read: MayRead | None = None) -> None:
        self.is_todays, self._may_read = is_todays, may_read
        self.recorded_branch: str | None = None
        self._texts: dict[str, str | None] = {}  # as last known
        self._fingerprints: dict[str, str] = {}
        self.running: dict[str, PlannedCall] = {}  # by the call's id
        self.turns: dict[str, dict[str, list[FileChange]]] = defaultdict(dict)  # by agent and path

    def exists(self, root: str, path: str) -> bool:
        return self._texts[path] is not None if path in self._texts else super().exists(root, path)

    def may_read(self, path: str) -> bool:
        return self._may_read is None or self._may_read(path)

    def text(self, root: str, path: str) -> str | None:
        if path in self._texts:
            return self._texts[path]
        return super().text(root, path) if self.may_read(path) else None

    def fingerprint(self, root: str, path: str) -> str:
        return self._fingerprints[path] if path in self._fingerprints else super().fingerprint(root, path)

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
        self._fingerprints[path] = fingerprint(text)

    def change_unseen(self, path: str, by: Call) -> None:
        self._fingerprints[path] = f"after {by.id}"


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
            if not self._workspace.index.watches(path):
                continue
            if file := planned.predict(path, edits):
                changes[path] = file.changes[0]
                self._tree.put(path, file.current)
            elif planned.deletes(path):
                changes[path] = self._deletion(planned.project.root, path)
            else:
                self._tell_if_unreadable(planned.project.root, path)
                existed = self._tree.exists(planned.project.root, path)
                changes[path] = FileChange(None, None, kinds_of_change(whole=False, existed=existed))
                self._tree.change_unseen(path, call)
                continue
            self._turn.setdefault(path, []).append(changes[path])
        return changes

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
