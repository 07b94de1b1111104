"""What would fire on a prompt, a path, an edit or a command, and what keeps a memory silent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from dd_hooks.checks.debts import Debts, obliges
from dd_hooks.checks.forms.obligation import remedy, runs_any
from dd_hooks.checks.judge import Judge
from dd_hooks.checks.places import located
from dd_hooks.checks.planned import PlannedCall
from dd_hooks.engine.actions import Action
from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.engine.clauses import Match, failing_field
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.phrases import mcp_spelling
from dd_hooks.engine.text import decode
from dd_hooks.hook.actions.output import output_action
from dd_hooks.hook.actions.prompt import prompt_actions
from dd_hooks.hook.actions.shell import follow, line_actions
from dd_hooks.hook.actions.tools import tool_actions
from dd_hooks.hook.consent import question
from dd_hooks.hook.enforcement import findings_before, strictest, traps_fired
from dd_hooks.memory.indexing import index_of
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.showing import block, clause_text
from dd_hooks.memory.store import Store
from dd_hooks.state.files import Unreadable, read_inside
from dd_hooks.state.index import IDS, Index

# In the order in which the matcher tries them.
_FIELDS = {
    "on": "it is for other events",
    "package": "neither the folder nor a path named is in its package",
    "not_paths": "the path is excluded",
    "paths": "no path matches",
    "symbols": "the text has none of the symbols",
    "commands": "no command matches",
    "keywords": "none of the keywords is there",
    "not": "a cancelling phrase is there",
}
_STOPPED: dict[str | None, str] = {"report": "reported", "pause": "paused", "ask": "put to the person"}


@dataclass
class Situation:
    """`subject` is the prompt, the path, the search pattern or the command."""

    kind: str
    subject: str
    text: str = ""  # what an edit or a write puts in; where a search looks; the command that printed
    replaced: str = ""


@dataclass
class TriggerVerdict:
    memory: str
    title: str
    clause: int
    clause_text: str
    field: str | None  # the one that kept it silent; None if it fires
    reason: str
    block: str = ""
    early: bool = False


@dataclass
class Explanation:
    actions: list[dict[str, Any]]
    fires: list[TriggerVerdict] = field(default_factory=list)
    silent: list[TriggerVerdict] = field(default_factory=list)
    reports: list[str] = field(default_factory=list)
    decision: str = ""  # pause or ask, if the call would be stopped
    obligations: list[dict[str, str]] = field(
        default_factory=list
    )  # memory, title, and what the call does to it
    note: str = ""

    def note_undecided(self, _check: Check, _place: str, reason: str) -> None:
        self.note = f"A check could not be applied: {reason}."


def explain(
    store: Store, situation: Situation, cwd: str, env: Mapping[str, str], only: MemoryFile | None = None
) -> Explanation:
    """With `only`, that memory alone is tried, whatever its status."""
    call = _call(situation)
    line = follow(store.project, call, cwd, env) if call.command else None
    if situation.kind == "prompt":
        actions = prompt_actions(store.project, situation.subject, cwd)
    elif line and situation.kind == "output":
        actions = [output_action(line, [situation.subject])]
    elif line:
        actions = line_actions(store.project, line)
    else:
        actions = tool_actions(store.project, call, cwd)
    result = Explanation([{"kind": a.kind, "paths": a.paths, "text": a.text[:200]} for a in actions])
    live = store.index()
    index, summaries = index_of([only], live.header["settings"]) if only else live, live.summaries()
    actions = located(actions, index, store.project, cwd, line)
    for match in index.matches(actions):
        loaded = only or store.get(match.rule["id"], among=summaries)
        result.fires.append(_verdict(loaded, match.clause_number, None, _cause(match)))
        result.fires[-1].block, result.fires[-1].early = block(store, loaded), match.action.is_early
    if only and not result.fires:
        result.silent = list(_silences(only, index.with_early(actions)))
    if only and only.memory.id not in live.table(IDS):
        status = f"{only.memory.status} but replaced" if only.memory.live else only.memory.status
        result.note = f"status: it is {status}, so it is not delivered."
    elif not actions:
        result.note = "That is outside the project, so nothing can match."
    if situation.kind not in ("prompt", "output"):
        _add_checks(result, index, PlannedCall(store.project, cwd, call, line), actions)
    return result


def _cause(match: Match) -> str:
    if match.action.is_early:
        return f"read {match.path}, as the config's `early` is on"
    return f"{match.action.kind} {match.path}".strip()


def _add_checks(result: Explanation, index: Index, planned: PlannedCall, actions: list[Action]) -> None:
    judge, settings = Judge(index, result.note_undecided), index.header["settings"]
    planned.debts = Debts({}, str, list)  # as at the start of a session
    try:
        _append_what_replaces_nothing(planned)
    except Unreadable as error:
        result.note = f"A check could not be applied: {error}."
    findings = judge.call(planned) + judge.outcome(planned)
    result.reports = [finding.report for finding in findings]
    is_guarded = settings["guard"] != "off"
    enforcement = strictest(findings_before(judge, planned, is_guarded=is_guarded), is_guarded=is_guarded)
    if settings["guard"] == "traps" and traps_fired(index, actions):
        enforcement = "pause"
    elif enforcement == "report" and not settings["auto_accept"] and question(planned, index):
        enforcement = "ask"
    result.decision = "" if enforcement == "report" else enforcement
    result.obligations = [
        {"memory": check["memory"], "title": check["title"], "effect": effect}
        for check, effect in _effects_on_obligations(index, planned)
    ]


def _effects_on_obligations(index: Index, planned: PlannedCall) -> Iterator[tuple[Check, str]]:
    for path in planned.edits_by_path():
        for check in index.file_checks(path):
            if matches_any(check["unless_changed"], path):
                yield check, f"Changing {path} settles it."
            elif remedy(check) and obliges(check, path):
                yield check, f"Changing {path} opens a debt, which is settled by {remedy(check)}."
    commands = planned.commands()
    for check in index.command_checks(planned.command_words()):
        if any(runs_any(command, check["unless_ran"]) for command in commands):
            yield check, "This run settles it, unless it is seen to fail."
        elif any(runs_any(command, check["before"]) for command in commands):
            yield check, f"While a debt is open, this is {_STOPPED[check['enforce']]}: {check['say']}"


def _call(situation: Situation) -> Call:
    call, subject = Call(situation.kind, ""), situation.subject
    match situation.kind:
        case "read":
            call.reads = [subject]
        case "search":
            call.search, call.search_shows_text = (subject, situation.text), True
        case "edit":
            call.edits = [FileEdit(subject, replacements=[(situation.replaced, situation.text, False)])]
        case "write":
            call.edits = [FileEdit(subject, content=situation.text)]
        case "output":
            call.command = situation.text or "some-program"
        case "run" if subject.startswith("mcp__"):
            call.mcp_name = mcp_spelling(subject)
        case "run":
            call.command = subject
        case other if other != "prompt":
            raise Invalid(f"{other!r} is not a kind of event")
    return call


def _verdict(loaded: MemoryFile, number: int, failing: str | None, reason: str) -> TriggerVerdict:
    memory = loaded.memory
    return TriggerVerdict(
        memory.id, memory.title, number, clause_text(memory.triggers[number]), failing, reason
    )


def _silences(loaded: MemoryFile, actions: list[Action]) -> Iterator[TriggerVerdict]:
    """For each clause, the field at which the action that got furthest was stopped."""
    for number, clause in enumerate(loaded.rule["clauses"]):
        failing = max(
            (failing_field(clause, action) or "on" for action in actions),
            key=list(_FIELDS).index,
            default="paths",
        )
        yield _verdict(loaded, number, failing, _FIELDS[failing])


def _append_what_replaces_nothing(planned: PlannedCall) -> None:
    for edit in planned.call.edits:
        if path := planned.relative(edit.path):
            before = decode(read_inside(planned.project.root, path))
            if edit.applied_to(before) is None:
                _, new, _ = edit.replacements[0]
                edit.appended = new if not before or before.endswith("\n") else f"\n{new}"
