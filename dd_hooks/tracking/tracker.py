"""The way in: following an agent's changes from before a call to the end of its turn."""

from __future__ import annotations

from dd_hooks.engine.keys import WATCHERS
from dd_hooks.engine.native import digest
from dd_hooks.tracking.running_calls import RunningCalls
from dd_hooks.tracking.workspace import OPEN_CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.files.change import ChangedFile, FileChange
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.call import Call
    from dd_hooks.tracking.history import Histories
    from dd_hooks.tracking.shapes import Snapshot
    from dd_hooks.tracking.workspace import Workspace


class Tracker:
    """Most events need none of the work, so each method imports its own."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._agent = workspace, workspace.agent
        self._calls = RunningCalls(workspace.project, workspace.agent.name)

    def before_call(self, planned: PlannedCall) -> None:
        if self._agent.failure or not self._workspace.index.has(WATCHERS):
            return
        from dd_hooks.tracking.before_call import take_snapshot

        try:
            take_snapshot(self._workspace, planned)
        except OSError as error:
            self._agent.failure = error

    def after_call(self, call: Call, cwd: str) -> dict[str, FileChange]:
        """What the call did to each watched file."""
        open_calls, name = self._agent.folder / OPEN_CALLS, digest(self._workspace.project.root, call.id)
        snapshot: Snapshot | None = open_calls.load(name)
        if snapshot is None:
            return {}
        from dd_hooks.tracking.after_call import CallChanges

        changes = CallChanges(self._workspace, call, cwd, snapshot)
        try:
            if call.task:  # the host moved it to the background, so its changes are not over
                marks = f"{call.id} {call.task}"
                self._calls.begin(
                    call.id, snapshot["named"], writes_unnamed=snapshot["scanned"], background=marks
                )
            else:
                if call.command or not call.failed:
                    changes.find()
                self._calls.end(call.id)
            self._remember(changes.with_texts(), changes.origins)
        except OSError as error:
            self._agent.failure = error
        open_calls.remove(name)
        return changes.by_path

    def end_calls(self, notice: str = "") -> None:
        """Those that never reported back, or the background ones that a notice names."""
        self._calls.end_own(notice)

    def changed_files(self) -> dict[str, list[ChangedFile]]:
        """In this turn, by the root of their worktree."""
        from dd_hooks.tracking.turn import changed_files

        return changed_files(self._workspace, self._histories())

    def end_turn(self) -> None:
        self._histories().clear()

    def _remember(self, changes: dict[str, FileChange], origins: dict[str, str]) -> None:
        checks_of = self._workspace.index.file_checks
        read = {path: each for path, each in changes.items() if any(c["reads_text"] for c in checks_of(path))}
        if read:
            self._histories().add(self._workspace.project.root, read, origins)

    def _histories(self) -> Histories:
        from dd_hooks.tracking.history import Histories

        return Histories(self._agent.folder)
