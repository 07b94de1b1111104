"""Playing transcripts through the hook's own handlers, with scratch state and without running anything."""

from __future__ import annotations

import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from dd_hooks.engine.blame import Change
from dd_hooks.hook.actions import kinds_of_change
from dd_hooks.hook.delivery import continue_turn, inform
from dd_hooks.hook.event import BadPayload, Event
from dd_hooks.hook.file_reports import FileFindings
from dd_hooks.hook.hosts.claude import read_event
from dd_hooks.hook.visit import Visit
from dd_hooks.insight.transcripts import Payload, payloads, with_subagents
from dd_hooks.state.folder import Folder
from dd_hooks.state.index import Index
from dd_hooks.state.project import Project
from dd_hooks.state.record import Agent


@dataclass
class Replayed:
    sessions: int = 0
    events: int = 0
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # per memory


def replay(project: Project, index: Index, transcripts: list[Path]) -> Replayed:
    result = Replayed(sessions=len(transcripts))
    # A pause is answered by a retry, which the transcript either has or does not.
    index.header = {**index.header, "settings": {**index.header["settings"], "guard": "off"}}
    for path in (each for transcript in transcripts for each in with_subagents(transcript)):
        with tempfile.TemporaryDirectory() as scratch:
            player = _Player(Project(project.root, project.checkout, Folder(scratch)), index)
            try:
                for payload in payloads(path, project):
                    result.events += 1
                    for entry in player.play(payload):
                        if "memory" in entry:
                            result.counts[str(entry["memory"])][str(entry["what"])] += 1
            finally:
                player.release()
    return result


class _Player:
    """The files are not as they were, so the texts that the transcript recorded stand in for them."""

    def __init__(self, project: Project, index: Index) -> None:
        self._project, self._index = project, index
        self._agents: dict[str, tuple[Agent, dict[str, list[Change]]]] = {}

    def release(self) -> None:
        for agent, _ in self._agents.values():
            agent.release()

    def play(self, payload: Payload) -> list[dict[str, object]]:
        try:
            event = read_event(payload, {})
        except BadPayload:
            return []
        if event is None:
            return []
        if event.agent not in self._agents:
            self._agents[event.agent] = (Agent(self._project, "", event.agent, 1), defaultdict(list))
        agent, turn = self._agents[event.agent]
        visit = Visit(event, {}, self._project.at(event.cwd) or self._project, self._index, agent)
        visit.watches_files = False
        for edit in event.call.edits:
            response = payload.get("tool_response")
            edit.existed = not (isinstance(response, dict) and response.get("type") == "create")
        if event.moment == "stop":
            self._end_turn(visit, turn)
        elif event.moment == "after" and event.call.edits and not event.call.failed:
            self._judge_edit(visit, event, turn)
        else:
            visit.run()
        return visit.entries

    def _judge_edit(self, visit: Visit, event: Event, turn: dict[str, list[Change]]) -> None:
        edit, before = event.call.edits[0], event.call.original and event.call.original.replace("\r\n", "\n")
        path, after = visit.project.relative(edit.path, event.cwd), edit.applied_to(before)
        if path and after is not None:
            change = Change(
                before, after, kinds_of_change(whole=edit.content is not None, existed=bool(edit.existed))
            )
            turn[path].append(change)
            findings = FileFindings(visit, "", path).judge(self._index, [change], after, only_at_once=True)
            inform(visit, findings.report(findings.found), [])

    def _end_turn(self, visit: Visit, turn: dict[str, list[Change]]) -> None:
        files = [
            FileFindings(visit, "", path).judge(self._index, changes, changes[-1].after, only_at_once=False)
            for path, changes in turn.items()
        ]
        if reports := [report for findings in files for report in findings.report(findings.untold())]:
            continue_turn(visit, reports)
        else:
            turn.clear()
            visit.record["told"].clear()
