"""Playing transcripts through the hook's own handlers, with scratch state and without running anything."""

from __future__ import annotations

import heapq
import math
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dd_hooks.hook.context import Context
from dd_hooks.hook.dispatch import run_handler
from dd_hooks.hosts.event import BadPayload
from dd_hooks.hosts.protocol import Host, Transcripts
from dd_hooks.state.agent import Agent
from dd_hooks.state.folder import Folder
from dd_hooks.state.index import Index
from dd_hooks.state.project import Project
from dd_hooks.tracking.recorded import RecordedTracker, Recording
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
    for transcript in transcripts:
        agents = [reader.payloads(path, project) for path in reader.with_subagents(transcript)]
        with tempfile.TemporaryDirectory() as scratch:
            player = _Player(Project(project.root, project.checkout, Folder(scratch)), index, host)
            try:
                for payload in heapq.merge(*agents, key=lambda payload: payload.get("timestamp", "")):
                    result.events += 1
                    for entry in player.play(payload):
                        if "memory" in entry:
                            result.counts[str(entry["memory"])][str(entry["what"])] += 1
                        if entry.get("early"):
                            result.counts[str(entry["memory"])]["early"] += 1
            finally:
                player.release()
    return result


class _RecordedContext(Context):
    recording: Recording

    def tracker(self) -> Tracker:
        return RecordedTracker(self.workspace(), self.recording)


class _Player:
    def __init__(self, project: Project, index: Index, host: Host) -> None:
        self._project, self._index, self._host = project, index, host
        self._agents: dict[str, Agent] = {}
        self._recording = Recording()

    def release(self) -> None:
        for agent in self._agents.values():
            agent.release()

    def play(self, payload: dict[str, Any]) -> list[dict[str, object]]:
        try:
            event = self._host.read_event(payload, {})
        except BadPayload:
            return []
        if event is None:
            return []
        if event.agent not in self._agents:
            self._agents[event.agent] = Agent(self._project, "", event.agent, 1)
        for edit in event.call.edits:
            response = payload.get("tool_response")
            edit.existed = not (isinstance(response, dict) and response.get("type") == "create")
        project = self._project if event.moment == "stop" else self._project.at(event.cwd) or self._project
        context = _RecordedContext(event, {}, project, self._index, self._agents[event.agent], math.inf)
        context.recording = self._recording
        run_handler(context)
        return context.log.entries
