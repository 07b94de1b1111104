"""Playing transcripts through the hook's own handlers, with scratch state and without running anything."""

from __future__ import annotations

import math
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dd_hooks.checks.change import Change, ChangedFile, kinds_of_change
from dd_hooks.checks.planned import PlannedCall
from dd_hooks.engine.call import Call
from dd_hooks.hook.context import Context
from dd_hooks.hook.dispatch import run_handler
from dd_hooks.hosts.event import BadPayload
from dd_hooks.hosts.protocol import Host, Transcripts
from dd_hooks.state.agent import Agent
from dd_hooks.state.folder import Folder
from dd_hooks.state.index import Index
from dd_hooks.state.project import Project
from dd_hooks.tracking.tracker import Tracker


@dataclass
class Replayed:
    sessions: int = 0
    events: int = 0
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # per memory


def replay(
    project: Project, index: Index, host: Host, reader: Transcripts, transcripts: list[Path]
) -> Replayed:
    result = Replayed(sessions=len(transcripts))
    # A pause is answered by a retry, which the transcript either has or does not.
    index.header = {**index.header, "settings": {**index.header["settings"], "guard": "off"}}
    for path in (each for transcript in transcripts for each in reader.with_subagents(transcript)):
        with tempfile.TemporaryDirectory() as scratch:
            player = _Player(Project(project.root, project.checkout, Folder(scratch)), index, host)
            try:
                for payload in reader.payloads(path, project):
                    result.events += 1
                    for entry in player.play(payload):
                        if "memory" in entry:
                            result.counts[str(entry["memory"])][str(entry["what"])] += 1
            finally:
                player.release()
    return result


class _RecordedTracker(Tracker):
    """The files are not as they were, so the texts that the transcript recorded stand in for them."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._turn: dict[str, list[Change]] = defaultdict(list)

    def before_call(self, planned: PlannedCall) -> None:
        pass

    def after_call(self, call: Call, cwd: str) -> dict[str, Change]:
        changes = {}
        for edit in [] if call.failed else call.edits:
            before = call.original and call.original.replace("\r\n", "\n")
            path, after = (
                (self._project.at(cwd) or self._project).relative(edit.path, cwd),
                edit.applied_to(before),
            )
            if path and after is not None:
                kinds = kinds_of_change(whole=edit.content is not None, existed=bool(edit.existed))
                changes[path] = Change(before, after, kinds)
                self._turn[path].append(changes[path])
        return changes

    def end_calls(self, notice: str = "") -> None:
        pass

    def changed_files(self) -> dict[str, list[ChangedFile]]:
        files = [ChangedFile(path, changes, changes[-1].after) for path, changes in self._turn.items()]
        return {self._project.root: files}

    def end_turn(self) -> None:
        self._turn.clear()


class _RecordedContext(Context):
    recorded: _RecordedTracker

    def tracker(self) -> Tracker:
        return self.recorded


class _Player:
    def __init__(self, project: Project, index: Index, host: Host) -> None:
        self._project, self._index, self._host = project, index, host
        self._agents: dict[str, tuple[Agent, _RecordedTracker]] = {}

    def release(self) -> None:
        for agent, _ in self._agents.values():
            agent.release()

    def play(self, payload: dict[str, Any]) -> list[dict[str, object]]:
        try:
            event = self._host.read_event(payload, {})
        except BadPayload:
            return []
        if event is None:
            return []
        if event.agent not in self._agents:
            self._agents[event.agent] = (
                Agent(self._project, "", event.agent, 1),
                _RecordedTracker(self._project),
            )
        agent, tracker = self._agents[event.agent]
        for edit in event.call.edits:
            response = payload.get("tool_response")
            edit.existed = not (isinstance(response, dict) and response.get("type") == "create")
        project = self._project if event.moment == "stop" else self._project.at(event.cwd) or self._project
        context = _RecordedContext(event, {}, project, self._index, agent, math.inf)
        context.recorded = tracker
        run_handler(context)
        return context.log.entries
