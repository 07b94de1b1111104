"""Playing transcripts through the hook's own handlers, with scratch state and without running anything."""

from __future__ import annotations

import math
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from dd_hooks.engine.credentials import quotable
from dd_hooks.history.conversations import Conversation
from dd_hooks.hook.context import Context
from dd_hooks.hook.dispatch import run_handler
from dd_hooks.hosts.event import Event
from dd_hooks.state.agent import Agent
from dd_hooks.state.folder import Home
from dd_hooks.state.index import IDS, Index
from dd_hooks.state.project import Project
from dd_hooks.tracking.recorded import RecordedTracker, Recording
from dd_hooks.tracking.tracker import Tracker

What = Literal["delivered", "reported", "paused", "timeout"]


@dataclass
class Hit:
    memory: str
    what: What
    at: str
    transcript: str
    action: str
    clause: int | None  # None where its check spoke
    early: bool


@dataclass
class Replayed:
    sessions: int = 0
    events: int = 0
    skipped: int = 0
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # per memory
    hits: list[Hit] = field(default_factory=list)
    never_fired: list[str] = field(default_factory=list)

    def note(self, hit: Hit) -> None:
        self.counts[hit.memory][hit.what] += 1
        if hit.early:
            self.counts[hit.memory]["early"] += 1
        if hit.what != "delivered" or hit.clause is not None:  # or else it only came with its report
            self.hits.append(hit)


def replay(project: Project, index: Index, conversations: Iterable[Conversation]) -> Replayed:
    result = Replayed()
    # A pause is answered by a retry, which the transcript either has or does not.
    index.header = {**index.header, "settings": {**index.header["settings"], "guard": "off"}}
    for conversation in conversations:
        with tempfile.TemporaryDirectory() as scratch:
            player = _Player(Project(project.root, project.checkout, Home(scratch, project.home.env)), index)
            try:
                for payload, event in conversation.events(project):
                    if event is None:
                        continue
                    result.events += 1
                    for entry in player.play(payload, event):
                        if entry["what"] in get_args(What):
                            result.note(_hit(entry, event, payload["timestamp"], conversation.name, project))
            finally:
                player.release()
        result.sessions, result.skipped = result.sessions + 1, result.skipped + conversation.skipped
    result.never_fired = [memory for memory in index.table(IDS) if memory not in result.counts]
    return result


def _hit(entry: dict[str, Any], event: Event, at: str, transcript: str, project: Project) -> Hit:
    call = event.call
    paths = [
        project.relative(path, event.cwd) or path
        for path in (*call.reads, *(edit.path for edit in call.edits))
    ]
    subject = call.command or event.prompt or ", ".join(paths) or entry.get("path", "")
    action = f"{entry.get('on') or call.tool or event.name} {quotable(subject)}".strip()
    return Hit(
        entry["memory"], entry["what"], at, transcript, action, entry.get("clause"), bool(entry.get("early"))
    )


class _RecordedContext(Context):
    recording: Recording

    def tracker(self) -> Tracker:
        return RecordedTracker(self.workspace(), self.recording)


class _Player:
    def __init__(self, project: Project, index: Index) -> None:
        self._project, self._index = project, index
        self._agents: dict[str, Agent] = {}
        self._recording = Recording()

    def release(self) -> None:
        for agent in self._agents.values():
            agent.release()

    def play(self, payload: dict[str, Any], event: Event) -> list[dict[str, Any]]:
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
