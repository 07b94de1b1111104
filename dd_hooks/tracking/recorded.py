"""Tracking for a replay. The files are not as they were, so what was recorded stands in for them."""

from collections import defaultdict

from dd_hooks.checks.change import ChangedFile, FileChange, kinds_of_change
from dd_hooks.checks.debts import NOT_TEXT, fingerprint
from dd_hooks.checks.planned import PlannedCall
from dd_hooks.engine.call import Call
from dd_hooks.state.project import Project
from dd_hooks.tracking.ledger import Ledger
from dd_hooks.tracking.tracker import Tracker
from dd_hooks.tracking.workspace import Workspace


class Recording:
    """What is known of one session's files."""

    def __init__(self) -> None:
        self.turns: dict[str, dict[str, list[FileChange]]] = defaultdict(dict)  # by agent and path
        self.named: dict[str, list[str]] = {}  # by call: the files that a command line says it changes
        self.fingerprints: dict[str, str] = {}


class RecordedTracker(Tracker):
    def __init__(self, workspace: Workspace, recording: Recording) -> None:
        super().__init__(workspace)
        self._recording, self._turn = recording, recording.turns[workspace.agent.name]

    def before_call(self, planned: PlannedCall) -> None:
        self._recording.named[planned.call.id] = planned.changed_between(0)

    def after_call(self, call: Call, cwd: str) -> dict[str, FileChange]:
        named = self._recording.named.pop(call.id, [])
        changes = {path: _of_unknown_text() for path in named if not call.interrupted}
        for edit in [] if call.failed else call.edits:
            if not (path := self._workspace.project.relative(edit.path, cwd)):
                continue
            before = call.original and call.original.replace("\r\n", "\n")
            after = edit.applied_to(before)
            changes[path] = _of_unknown_text()
            if after is not None:
                kinds = kinds_of_change(whole=edit.content is not None, existed=bool(edit.existed))
                changes[path] = FileChange(before, after, kinds)
                self._turn.setdefault(path, []).append(changes[path])
        for path, change in changes.items():
            self._recording.fingerprints[path] = fingerprint(change.after, exists=True)
        return changes

    def end_calls(self, notice: str = "") -> None:
        pass

    def changed_files(self) -> dict[str, list[ChangedFile]]:
        files = [ChangedFile(path, changes, changes[-1].after) for path, changes in self._turn.items()]
        return {self._workspace.project.root: files}

    def end_turn(self) -> None:
        self._turn.clear()

    def ledger(self) -> Ledger:
        return _RecordedLedger(self._workspace, self._recording)


class _RecordedLedger(Ledger):
    def __init__(self, workspace: Workspace, recording: Recording) -> None:
        super().__init__(workspace)
        self._recording = recording

    def note_start(self) -> None:
        pass

    def fingerprint_of(self, root: str, path: str) -> str:
        return self._recording.fingerprints.get(path, NOT_TEXT)

    def changed_in_session(self, project: Project) -> list[str]:
        return []


def _of_unknown_text() -> FileChange:
    return FileChange(None, None, ("edit",))
