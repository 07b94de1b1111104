"""Which SDD change an agent is working on, and reminding it once its context has been emptied."""

from __future__ import annotations

from dd_hooks.engine.native import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.call import Call
    from dd_hooks.state.agent import Agent
    from dd_hooks.state.folder import Folder
    from dd_hooks.state.project import Project

_CHANGE = "change"
_MARK = "SDD change: "  # how the first line of our tools' answers ends


class SddReminder:
    def __init__(self, project: Project, agent: Agent) -> None:
        self._project, self._agent, self._session = project, agent, agent.folder.parent

    def note_call(self, call: Call) -> None:
        """Saving chooses the change. Looking one up does so only for an agent that has none."""
        first_line = dumps(call.result)[:1000].partition("\\n")[0]
        if call.failed or _MARK not in first_line:
            return
        escaped = first_line.rpartition(_MARK)[2].partition('"')[0]
        change, record = escaped.encode().decode("unicode_escape", "replace"), self._agent.record
        if change and (call.tool.endswith(("mem_save", "mem_update")) or not record.sdd_change):
            record.sdd_change = change
            # An orchestrator leaves the saving to its subagents, and a cleared session to its predecessor.
            self._save(change, self._session, self._project.shared_state)

    def hand_over(self) -> None:
        """Another session may have saved more recently, or this one may have had no change at all."""
        self._save(self._session.load(_CHANGE) or "", self._project.shared_state)

    def block(self, *, is_subagent: bool, was_cleared: bool) -> str:
        record = self._agent.record
        change = (is_subagent and record.sdd_change) or self._session.load(_CHANGE)
        if not change and was_cleared and (change := self._project.shared_state.load(_CHANGE)):
            record.sdd_change = change
            self._save(change, self._session)
        if not change:
            return ""
        from dd_hooks.sdd.convention import recovery_block

        return recovery_block(self._project.root, change)

    def _save(self, change: str, *folders: Folder) -> None:
        try:
            for folder in folders:
                folder.save(_CHANGE, change)
        except OSError as error:
            self._agent.failure = error
