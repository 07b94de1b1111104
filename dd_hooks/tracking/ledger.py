"""A session's debts, which its agents share: kept under a lock, and brought up to date by each call."""

from __future__ import annotations

import os
import time

from dd_hooks.checks.debts import NOT_TEXT, Debts, fingerprint
from dd_hooks.engine.keys import OBLIGATIONS
from dd_hooks.state.files import Unreadable, read_text_inside
from dd_hooks.state.lock import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.change import FileChange
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.call import Call
    from dd_hooks.state.project import Project
    from dd_hooks.tracking.shapes import Account, Run
    from dd_hooks.tracking.workspace import Workspace


_FILE = "debts"
_MOST_OPEN_RUNS = 50  # a call that was refused or interrupted never reports its end


class Ledger:
    """Use it in a `with`. What cannot be stored is the agent's `failure`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._session = workspace, workspace.agent.folder.parent
        self._lock: Lock | None = None
        self._accounts: dict[str, Account] = {}
        self._changed_in_session: dict[str, list[str]] = {}

    def __enter__(self) -> Ledger:
        try:
            self._lock = Lock.named(self._session, f"{_FILE}.lock", 5)
        except OSError as error:
            self._workspace.agent.failure = error
        self._accounts = self._session.load(_FILE) or {}
        self._stored = repr(self._accounts)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self._lock and repr(self._accounts) != self._stored:
                self._session.save(_FILE, self._accounts)
        except OSError as error:
            self._workspace.agent.failure = error
        finally:
            if self._lock:
                self._lock.release()

    def roots(self) -> list[str]:
        return list(self._accounts)

    def debts(self, project: Project) -> Debts:
        return Debts(
            self._account(project)["debts"],
            lambda path: self.fingerprint_of(project.root, path),
            lambda: self.changed_in_session(project),
        )

    def note_start(self) -> None:
        """Only `unless_changed` needs to know where the session started."""
        project, account = self._workspace.project, self._account(self._workspace.project)
        if (
            account["start"]
            or not project.checkout
            or "unless_changed" not in self._workspace.index.table(OBLIGATIONS)
        ):
            return
        from dd_hooks.state.git import GitError
        from dd_hooks.tracking.session_changes import starting_point

        try:
            account["start"] = starting_point(self._workspace.git)
        except GitError as error:
            self._workspace.person.fault(
                f"only the agent's own changes settle an obligation, because {error}."
            )

    def before_call(self, planned: PlannedCall) -> None:
        from dd_hooks.checks.forms.obligation import runs_any

        runs, words = [], planned.command_words()
        checks = self._workspace.index.command_checks(words) if words else []
        shows_every_status = "pipefail" in planned.call.command or "set -e" in planned.call.command
        for check in checks:
            for command in planned.commands() if check["unless_ran"] else ():
                if runs_any(command, check["unless_ran"]) and not (
                    command.background and planned.leaves_a_job
                ):
                    run: Run = {
                        "memory": check["memory"],
                        "started": time.time_ns(),
                        "hides_status": command.hides_status and not shows_every_status,
                        "changed_later": planned.changed_between(command.effects_before),
                        "task": "",
                    }
                    runs.append(run)
        if runs:
            open_runs = self._account(planned.project)["runs"]
            open_runs[planned.call.id] = runs
            if len(open_runs) > _MOST_OPEN_RUNS:
                del open_runs[next(iter(open_runs))]

    def after_call(self, call: Call, changes: dict[str, FileChange]) -> None:
        project, index = self._workspace.project, self._workspace.index
        debts, open_runs = self.debts(project), self._account(project)["runs"]
        runs = open_runs.pop(call.id, [])
        if runs and (call.task or call.background):
            open_runs[call.id], runs = [{**run, "task": call.task or call.id} for run in runs], []
        settled = {} if call.interrupted else self._settle(debts, runs, failed=call.failed)
        for path, change in changes.items():
            checks = {
                check["memory"]: check
                for name in (path, change.moved_from)
                for check in index.file_checks(name)
            }
            for memory, check in checks.items():
                if check["unless_ran"] or check["unless_changed"]:
                    is_gits = change.from_git and not change.is_named
                    opens = path in settled[memory] if memory in settled else not is_gits
                    debts.note_change(check, path, change, time.time_ns(), opens=opens)

    def after_background_call(self, notice: str, *, failed: bool) -> None:
        project = self._workspace.project
        open_runs = self._account(project)["runs"]
        for call_id, runs in list(open_runs.items()):
            if any(run["task"] and run["task"] in notice for run in runs):
                self._settle(self.debts(project), open_runs.pop(call_id), failed=failed)

    def fingerprint_of(self, root: str, path: str) -> str:
        try:
            return fingerprint(read_text_inside(root, path), exists=os.path.lexists(os.path.join(root, path)))
        except Unreadable:
            return NOT_TEXT

    def changed_in_session(self, project: Project) -> list[str]:
        from dd_hooks.state.git import GitError
        from dd_hooks.tracking.session_changes import changed_since

        start = self._account(project)["start"]
        try:
            if start and project.root not in self._changed_in_session:
                self._changed_in_session[project.root] = changed_since(
                    self._workspace.git_in(project), *start
                )
        except GitError as error:
            self._workspace.person.fault(
                f"only the agent's own changes settle an obligation, because {error}."
            )
        return self._changed_in_session.get(project.root, [])

    def _settle(self, debts: Debts, runs: list[Run], *, failed: bool) -> dict[str, list[str]]:
        """For each obligation that is settled, the files whose change opens it again."""
        settling = [run for run in runs if run["hides_status"] or not failed]
        for run in settling:
            debts.note_run(run["memory"], run["started"])
        return {run["memory"]: run["changed_later"] for run in settling}

    def _account(self, project: Project) -> Account:
        return self._accounts.setdefault(project.root, {"start": None, "debts": {}, "runs": {}})
