"""What a store would have done in past conversations."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from dd_hooks.engine.credentials import quotable
from dd_hooks.history.conversations import Conversation, Copies
from dd_hooks.hosts.event import Event
from dd_hooks.simulate.simulation import Simulation
from dd_hooks.state.index import IDS, Index
from dd_hooks.state.project import Project

What = Literal["delivered", "reported", "paused", "watched", "timeout"]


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
    result, copies = Replayed(), Copies()
    for conversation in conversations:
        simulation = Simulation(project, index, {}, is_recorded=True)
        for payload, event in conversation.events(project):
            if event is None:
                continue
            entries = [entry for played in simulation.play(event) for entry in played.log]
            if copies.has_seen(payload):
                continue
            result.events += 1
            for entry in entries:
                if entry["what"] in get_args(What):
                    result.note(_hit(entry, event, payload["timestamp"], conversation.name, project))
        result.sessions += 1
        result.skipped += conversation.skipped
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
