"""Trying drafts, and storing those that are proposed. Nothing here makes one live, or edits a file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from dd_hooks.capture import new_draft, warnings_about
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.native import digest
from dd_hooks.engine.text import one_line, printable, some_of
from dd_hooks.health.diagnostic import Diagnostic
from dd_hooks.history.reading import History
from dd_hooks.learn.edit_lines import InstructionEdit
from dd_hooks.learn.edits import EDIT_PREFIX, InstructionEdits
from dd_hooks.learn.evidence import cited
from dd_hooks.learn.instructions import NEW_FILES, Instructions
from dd_hooks.learn.notes import Notes, find_notes
from dd_hooks.learn.privacy import PrivacyGuard
from dd_hooks.learn.readable import ReadableFiles
from dd_hooks.learn.trial_report import TrialReport, report_on
from dd_hooks.memory.drafting import now, texts_in
from dd_hooks.memory.format.schema import CONTENT, IN_PLAY, Actor, Fields, Memory
from dd_hooks.memory.journal import Outcome
from dd_hooks.memory.learned import Learned, WrittenRule, learned_of, moment_refs
from dd_hooks.memory.lifecycle import changing
from dd_hooks.memory.loading import MemoryFile, load_fields
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store, short_id
from dd_hooks.memory.topics import on_topic_of
from dd_hooks.state.sources import OWN, Source
from dd_hooks.verdicts.rules import rule_revised_by

FileLine = tuple[str, int]  # of a file
MOST_CITES, MOST_PROPOSALS = 12, 30
_LONGEST_EDIT = 4000


@dataclass
class Proposed:
    outcome: Outcome
    warnings: list[Diagnostic]


def proposed_in(store: Store, run: str) -> list[MemoryFile]:
    """Those that still wait, in the order of their proposal."""
    waiting = (store.load(each) for each in store.summaries() if each["status"] == "candidate")
    own = [each for each in waiting if (learned := learned_of(each.memory)) and learned.run == run]
    return sorted(own, key=lambda each: each.memory.created)


class Workbench:
    def __init__(
        self, store: Store, history: History, env: Mapping[str, str], run: str, notes: Notes | None = None
    ) -> None:
        """Without `notes`, any note of the project may be cited."""
        self.store = store
        self.history = history
        self._env = env
        self._run = run
        self._given_notes = notes
        self._repository = Repository(store.project, env)
        self.readable = ReadableFiles(store, self._repository)
        self.instructions = Instructions(store, self._repository, self.readable)
        self.edits = InstructionEdits(store.project)

    @cached_property
    def notes(self) -> Notes:
        return self._given_notes or find_notes(self.store.project, self._env)

    @cached_property
    def _guard(self) -> PrivacyGuard:
        # History may show a note that was itself left out.
        notes = [*self.notes.all, *find_notes(self.store.project, self._env).all]
        return PrivacyGuard(self.history, notes, self.instructions.texts.values(), self._env.get("HOME", ""))

    def drafted(self, given: Fields, by: Actor = "agent", home: Source = OWN) -> MemoryFile:
        """Of what an author supplies. The rest, such as a status, is ignored."""
        content = {
            key: value for key, value in given.items() if key in CONTENT or key not in Memory.model_fields
        }
        draft = new_draft(self.store, {"kind": "fact", **content}, by, home)
        load_fields({**draft.fields, "status": "active"})  # what could never be accepted is refused now
        for number, evidence in enumerate(draft.memory.evidence):
            if evidence.type == "file" and not self.readable.allows(home.package + evidence.path):
                raise Invalid(Problem("is no tracked file", "leave it out", f"evidence[{number}].path"))
        return draft

    def warnings_about(self, draft: MemoryFile) -> list[Diagnostic]:
        earlier = {each.memory.id for each in self._on_topic(draft.memory.topic)}
        return [
            each for each in warnings_about(self.store, draft, self._repository) if each.value not in earlier
        ]

    def rule_at(self, source: FileLine | None) -> WrittenRule | None:
        return self.instructions.rule_at(*source) if source else None

    def trial_of(
        self, draft: MemoryFile, cites: list[str], rule: WrittenRule | None, history: History | None = None
    ) -> TrialReport:
        """`history` is the view of it on which to try the draft, if not the whole."""
        history = history or self.history
        moments = cited(history, moment_refs(_few(cites)))
        notes = self.notes.cited(cites)
        revised = rule_revised_by(self.store, draft)
        if former := revised and learned_of(
            revised.memory
        ):  # what a rule was learned from tests its revision
            moments = (moments + list(filter(None, map(history.get, former.cites))))[:MOST_CITES]
        return report_on(self.store, history, _with_note(draft, Learned(source=rule)), moments, notes=notes)

    def propose(self, draft: MemoryFile, cites: list[str], source: FileLine | None) -> Proposed:
        if not (cites or source):
            raise Invalid(
                "a proposal needs `cites`, which are refs of moments or notes, or a `source` line, or both."
            )
        self._guard.refuse_leaks(list(texts_in({key: draft.fields.get(key) for key in CONTENT})))
        self._refuse_repeat(draft)
        rule = self.rule_at(source)
        report = self.trial_of(draft, cites, rule)
        warnings = self.warnings_about(draft)
        refs = [*report.timing, *(note.ref for note in report.notes)]
        learned = Learned(run=self._run, cites=refs, source=rule, trial=report.counts)
        with changing(self.store) as lifecycle:
            earlier = self._replaced_by(draft)
            self._need_room(len(earlier))
            outcome = lifecycle.create(_with_note(draft, learned))
            for each in earlier:
                self.store.remove(each)
        return Proposed(outcome, warnings)

    def withdraw(self, name: str) -> bool:
        """By a topic, or an edit's id. False if this run has proposed no such thing."""
        edits = [edit for edit in self._own_edits() if edit.id == name]
        for edit in edits:
            self.edits.remove(edit)
        with changing(self.store):
            memories = self._on_topic(name)
            for each in memories:
                self.store.remove(each)
        return bool(edits or memories)

    def propose_edit(self, file: str, old: str, new: str, why: str, cites: list[str]) -> InstructionEdit:
        path = self._editable(file)
        if old == new or printable(new) != new or len(old + new) > _LONGEST_EDIT:
            remedy = f"give a different text, of visible characters, with at most {_LONGEST_EDIT:,} in both"
            raise Invalid(Problem("is no edit that a person could review", remedy, "new"))
        if not (cites or old):
            raise Invalid(Problem("is empty", "a new instruction needs refs that show the need", "cites"))
        added = "\n".join(line for line in new.split("\n") if line not in old.split("\n"))
        self._guard.refuse_leaks([("new", added), ("why", why)])
        citations = [
            *cited(self.history, moment_refs(_few(cites))),
            *(note.as_record() for note in self.notes.cited(cites)),
        ]
        edit = InstructionEdit(
            id=EDIT_PREFIX + digest(self._run, path, old or new)[:8],  # so a run replaces only its own
            run=self._run,
            file=path,
            old=old,
            new=new,
            why=why,
            cites=[citation.ref for citation in citations],
            created=now(),
        )
        edit = self.edits.as_proposed(edit)
        others = [each for each in self.edits.all() if each.file == path]
        rejected = [(each.old, each.new) for each in others if each.is_rejected]
        if (old, new) in rejected or (edit.old, edit.new) in rejected:
            raise Invalid("a person has rejected this very edit.")
        for earlier in self.edits.rivals_of(edit):
            if (earlier.old, earlier.new) == (edit.old, edit.new):
                raise Invalid(f"this very edit waits already, as {earlier.id}.")
        self._need_room(sum(each.id == edit.id for each in others))
        self.edits.save(edit)
        return edit

    def _editable(self, file: str) -> str:
        path = self.instructions.real_name(file)
        files = self.instructions.editable
        if path in files or (path in NEW_FILES and not os.path.lexists(os.path.join(self.store.root, path))):
            return path
        remedy = f"name one of {some_of(files or list(NEW_FILES))}"
        raise Invalid(Problem(f"{one_line(file, 200)} is no instruction file", remedy, "file"))

    def _on_topic(self, topic: str) -> list[MemoryFile]:
        return [each for each in proposed_in(self.store, self._run) if each.memory.topic == topic]

    def _replaced_by(self, draft: MemoryFile) -> list[MemoryFile]:
        on_topic = self._on_topic(draft.memory.topic)
        return [each for each in on_topic if each.source.folder == draft.source.folder]

    def _own_edits(self) -> list[InstructionEdit]:
        return [edit for edit in self.edits.waiting() if edit.run == self._run]

    def _need_room(self, replaced: int) -> None:
        if len(proposed_in(self.store, self._run)) + len(self._own_edits()) - replaced >= MOST_PROPOSALS:
            raise Invalid(f"one run may propose {MOST_PROPOSALS} things at most. Withdraw a weaker one.")

    def _refuse_repeat(self, draft: MemoryFile) -> None:
        earlier = {each.memory.id for each in self._replaced_by(draft)}
        for summary in on_topic_of(draft.summary(), self.store.summaries()):
            if summary["id"] in earlier:
                continue
            fields = self.store.load(summary).fields
            if summary["status"] != "superseded" and all(
                fields.get(key) == draft.fields.get(key) for key in ("body", "triggers", "check")
            ):
                state = summary["status"] if summary["status"] in IN_PLAY else "rejected or archived"
                raise Invalid(f"this is already recorded, as {short_id(summary['id'])} ({state}).")


def _with_note(draft: MemoryFile, learned: Learned) -> MemoryFile:
    return draft.with_review_note("learned", learned.model_dump(exclude_none=True))


def _few(cites: list[str]) -> list[str]:
    if len(cites) > MOST_CITES:
        raise Invalid(Problem(f"has {len(cites)} refs", f"keep the best {MOST_CITES}", "cites"))
    return cites
