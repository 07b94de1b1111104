"""What a store would have done in past conversations."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from dd_hooks.capture import new_draft
from dd_hooks.checks.finding import Finding
from dd_hooks.engine.text import one_line
from dd_hooks.history.hiding import Hider
from dd_hooks.history.reading import History
from dd_hooks.history.records import Conversation, Progress, Record, no_progress
from dd_hooks.history.steps import Step
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store
from dd_hooks.simulate.concern import Concern
from dd_hooks.simulate.simulation import Played, Simulation
from dd_hooks.simulate.tracker import MayRead
from dd_hooks.state.index import IDS, Index
from dd_hooks.state.project import Project

What = Literal["delivered", "reported", "paused", "watched", "timeout"]
_LONGEST_MATCHED = 300


@dataclass
class Hit:
    memory: str
    what: What
    at: str
    transcript: str
    action: str
    clause: int | None  # None where its check spoke
    early: bool
    ref: str
    conversation: str
    person: str
    matched: str  # the offending text, or the debt
    refused: bool  # the call did not run


@dataclass
class Replayed:
    sessions: int = 0
    events: int = 0
    skipped: int = 0
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # per memory
    hits: list[Hit] = field(default_factory=list)
    never_fired: list[str] = field(default_factory=list)
    has_refusals: bool = False  # by `deny`, which speaks alone, and so may hide another check

    def note(self, hit: Hit) -> None:
        self.counts[hit.memory][hit.what] += 1
        if hit.early:
            self.counts[hit.memory]["early"] += 1
        if hit.what != "delivered" or hit.clause is not None:  # or else it only came with its report
            self.hits.append(hit)


def _plays(
    project: Project, index: Index, steps: list[Step], every_call: bool, may_read: MayRead | None
) -> Iterator[tuple[Record, Played]]:
    """Each simulated event, with the call or prompt that it stands for.

    The end of a turn stands for the reply, or else the last record. What a fork copied is not given. Without
    `every_call`, nor is a call that cannot concern the index, which is much quicker.
    """
    simulation = Simulation(project, index, {}, is_recorded=True, may_read=may_read)
    concern, branch = Concern(index), ""
    latest: dict[str, Step] = {}  # with a record, by agent
    for step in steps if every_call else concern.up_to_the_last_occasion(steps):
        row = step.row
        if row.role:
            latest[row.agent] = step
        if not (every_call or row.branch != branch or concern.may_include(row) or simulation.has_more_to_say):
            continue
        source = latest.get(row.agent)
        for event in step.events(source.row.text if source and source.row.kind == "reply" else ""):
            branch = row.branch
            if not (every_call or concern.reads_prompts or event.is_notice):
                event.prompt = ""  # each of its words would be looked for on disk
            for played in simulation.play(event):
                if source and step.counts:
                    yield source.record(), played


def replay(
    project: Project,
    index: Index,
    history: History,
    progress: Progress = no_progress,
    *,
    every_call: bool = False,
    may_read: MayRead | None = None,
) -> Replayed:
    result = Replayed(sessions=len(history.conversations), skipped=history.skipped_lines)
    for conversation in progress(history.conversations, "Replaying"):
        steps = list(history.steps(conversation, with_originals=True))
        result.events += sum(step.event_count for step in steps if step.counts)
        for record, played in _plays(project, index, steps, every_call, may_read):
            result.has_refusals |= played.answer.is_final
            for entry in played.log:
                if entry["what"] in get_args(What):
                    result.note(_hit(entry, record, played, conversation, project))
    result.never_fired = [memory for memory in index.table(IDS) if memory not in result.counts]
    return result


def looks_for_credentials(loaded: MemoryFile) -> bool:
    """History hides those, so it cannot show whether such a check was kept."""
    examples = loaded.memory.check.examples if loaded.memory.check else None
    violating = examples.violates if examples else []
    return any(Hider()(each) != each for each in ([violating] if isinstance(violating, str) else violating))


def drafted(store: Store, draft: dict[str, Any]) -> MemoryFile:
    """Of a draft as `add -` takes it. Raises Invalid for a faulty one, and stores nothing."""
    fields = {name: value for name, value in draft.items() if name != "source"}  # as `show --json` adds it
    return new_draft(store, {"kind": "fact", **fields}, "agent", store.nearest(), is_for_a_trial=True)


def _hit(
    entry: dict[str, Any], record: Record, played: Played, conversation: Conversation, project: Project
) -> Hit:
    event, call = played.event, played.event.call
    paths = [
        project.relative(path, event.cwd) or path
        for path in (*call.reads, *(edit.path for edit in call.edits))
    ]
    subject = call.command or event.prompt or ", ".join(paths) or entry.get("path", "")
    return Hit(
        memory=entry["memory"],
        what=entry["what"],
        at=record.at,
        transcript=conversation.name,
        action=f"{entry.get('on') or call.tool or event.name} {_in_brief(subject, 140)}".strip(),
        clause=entry.get("clause"),
        early=bool(entry.get("early")),
        ref=record.ref,
        conversation=conversation.id,
        person=record.person,
        matched=_in_brief(_matched(entry, played), _LONGEST_MATCHED),
        refused=record.refused and event.moment != "stop",
    )


def _in_brief(text: str, most: int) -> str:
    return one_line(" ".join(text[: 10 * most].split()), most)


def _matched(entry: dict[str, Any], played: Played) -> str:
    if "clause" in entry:
        fired = [match for match in played.matches if match.rule["id"] == entry["memory"]]
        return (fired[0].path or fired[0].action.text) if fired else ""
    findings = [
        each
        for each in played.answer.findings
        if each.check["memory"] == entry["memory"] and entry.get("path", each.path) == each.path
    ]
    return "; ".join(dict.fromkeys(map(matched_by, findings)))


def matched_by(finding: Finding) -> str:
    """The offending text, or what is owed."""
    if finding.line:
        return f"{finding.place}: {finding.as_written or finding.text}"
    return (
        finding.detail if finding.is_debt and finding.detail else f"{finding.text} {finding.detail}".strip()
    )
