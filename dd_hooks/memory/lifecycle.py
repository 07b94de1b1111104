"""Every change of a memory's status or text.

Each runs under one lock on the store. Files are written in an order that is safe to interrupt: a memory that
`replaces` another hides it from the hook at once, and the next writer finishes what a crash left undone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from dd_hooks.engine.compiled import Status
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.drafting import canonical, new_fields, now, prepare, rehashed
from dd_hooks.memory.enforcing import noting_absence, noting_switch, silenced
from dd_hooks.memory.excuses import inheriting_excuses
from dd_hooks.memory.format.schema import CONTENT, IN_PLAY, LIVE, Actor, Fields, Memory
from dd_hooks.memory.journal import Journal, Outcome, Write
from dd_hooks.memory.learned import learned_of, tried_as, with_trial
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.merging import (
    MERGED_INTO,
    merged_changes,
    refuse_a_wrong_merge,
    refuse_too_many_excuses,
    with_excuses_of,
)
from dd_hooks.memory.refusals import Conflict, Unseen, expect_status, storable_reason
from dd_hooks.memory.store import Store, short_id
from dd_hooks.memory.topics import (
    by_store_and_topic,
    changes_with_topic,
    displaced_by,
    overridden_by,
    rivals_of,
    standing,
)
from dd_hooks.state.files import discard_unfinished
from dd_hooks.state.shapes import Summary

_MOST_DISPUTES = 12


class Lifecycle:
    """Get one from `changing`."""

    def __init__(self, store: Store, by: Actor, dry_run: bool) -> None:
        self._by = by
        # An agent's decision is put to the person first, unless `auto_accept` is on.
        self.approver = "dd" if by == "agent" and store.config.auto_accept else "person"
        self._store, self._project_id = store, store.project_id
        self._journal = Journal(store, store.summaries(), dry_run=dry_run)

    @property
    def _summaries(self) -> list[Summary]:
        return list(self._journal.summaries.values())

    def rehearse(self, act: Act) -> Outcome:
        """What it would write."""
        double = copy(self)
        double._journal = self._journal.rehearsal()
        return act(double)

    def decide(self, act: Act, seen: Mapping[str, str]) -> Outcome:
        """Only if `seen` has the present version of each memory that it changes."""
        changed = self.rehearse(act).affected
        if unseen := [each for each in changed if seen.get(each.memory.id) != each.version]:
            raise Unseen(unseen)
        return self.atomically(act)

    def atomically(self, act: Act) -> Outcome:
        with self._journal.all_or_nothing():
            return act(self)

    def get(self, reference: str, prefer: tuple[str, ...] = LIVE, version: str = "") -> MemoryFile:
        loaded = self._store.get(reference, prefer, self._summaries)
        if version and version != loaded.version:
            raise Conflict(
                f'"{loaded.memory.title}" has changed on disk since it was shown. Look at it again.'
            )
        return loaded

    def has(self, draft: MemoryFile) -> bool:
        return draft.memory.id in self._journal.summaries or Path(self._store.root, draft.path).exists()

    def status_of(self, draft: MemoryFile) -> str | None:
        """That of the stored memory with its id."""
        summary = self._journal.summaries.get(draft.memory.id)
        return summary["status"] if summary else None

    def adopt(self, draft: MemoryFile) -> str:
        """Store a memory from elsewhere with its own status, unless its topic is taken. Says if it was."""
        is_taken = draft.memory.live and bool(self._rivals(draft))
        self.create(draft.with_fields({**draft.fields, "status": "candidate"}) if is_taken else draft)
        return "a candidate, since its topic has a live memory" if is_taken else ""

    def create(self, draft: MemoryFile, *, accepted_by: str = "") -> Outcome:
        """Store a draft as it is, or live if someone accepts it. On a live topic it is a revision."""
        memory = draft.memory
        if self.has(draft):
            raise Invalid(Problem(f"{memory.id} is taken", "leave the id out, or edit that memory", "id"))
        if accepted_by:
            return self._make_live(None, draft, accepted={"by": accepted_by, "at": now()})
        if memory.status == "candidate" and (rivals := self._rivals(draft)):
            draft = draft.with_fields({**draft.fields, "replaces": rivals[0]["id"]})
        return self._done(self._journal.write(None, draft))

    def accept(self, loaded: MemoryFile) -> Outcome:
        """Make a candidate live, settle a dispute, or choose between two live memories on one topic."""
        if loaded.memory.status == "active" and not self._rivals(loaded):
            return self._done(loaded)
        expect_status(loaded, IN_PLAY, "restore it first")
        if loaded.check_problems and not loaded.memory.live:
            raise Invalid(*loaded.check_problems)
        approver = "person" if learned_of(loaded.memory) else self.approver  # who is always asked of those
        accepted = {"by": approver, "at": now()}
        if loaded.memory.live:  # `audit` must still know since when
            accepted["first_at"] = loaded.memory.first_accepted or loaded.memory.created
        return self._make_live(loaded, loaded, accepted=accepted, disputes=None)

    def accept_as_watch(self, loaded: MemoryFile) -> Outcome:
        expect_status(loaded, IN_PLAY, "restore it first")
        watching = self.edit(loaded, {"check": {**(loaded.fields.get("check") or {}), "enforce": "watch"}})
        silent = silenced(loaded.memory, watching.memory)
        if silent.fields != watching.memory.fields:
            watching = watching.followed_by(self.annotate(watching.memory, silent))
        return watching.followed_by(self.accept(watching.memory))

    def reject(self, loaded: MemoryFile, reason: str = "") -> Outcome:
        expect_status(loaded, ("candidate",), "only a candidate can be rejected; archive it instead")
        return self.archive(loaded, reason or "rejected")

    def archive(self, loaded: MemoryFile, reason: str = "") -> Outcome:
        expect_status(loaded, ("candidate", "superseded", *LIVE), "nothing to do")
        note = {
            "from": loaded.memory.status,
            "at": now(),
            **({"reason": storable_reason(reason)} if reason else {}),
        }
        return self._done(self._journal.write(loaded, self._with_status(loaded, "archived", archived=note)))

    def restore(self, loaded: MemoryFile) -> Outcome:
        """Back to the status that it had. Where that is not on record, a person must accept it again."""
        expect_status(
            loaded, ("archived", "superseded"), "only an archived or superseded memory can be restored"
        )
        note = loaded.memory.archive_note
        status: Status = "candidate"
        if loaded.memory.status == "superseded":
            status = "active"
        elif note.get("from") in (*LIVE, "superseded"):
            status = note["from"]
        if status in LIVE:
            self._need_free_topic(loaded)
        restored = noting_absence(loaded, self._with_status(loaded, status, archived=None))
        return self._done(self._journal.write(loaded, restored))

    def dispute(self, loaded: MemoryFile, reason: str) -> Outcome:
        expect_status(loaded, LIVE, "only a live memory can be disputed")
        disputes = [*loaded.memory.disputes, {"reason": storable_reason(reason), "by": self._by, "at": now()}]
        contested = self._with_status(loaded, "contested", disputes=disputes[-_MOST_DISPUTES:])
        return self._done(self._journal.write(loaded, contested))

    def edit(self, loaded: MemoryFile, changes: Fields) -> Outcome:
        """Change what is asked, and nothing else. None removes a field."""
        if fixed := [key for key in changes if key in Memory.model_fields and key not in CONTENT]:
            raise Invalid(*(Problem("cannot be edited", "leave it out", key) for key in fixed))
        if all(loaded.fields.get(key) == value for key, value in changes.items()):
            return self._done(loaded)
        fields = {**loaded.fields, **changes, **self._time_of_edit(loaded)}
        fields |= changes_with_topic(loaded.summary(), changes.get("topic"), self._summaries)
        if self._by == "person" and _wording(fields) != _wording(loaded.fields):
            fields["origin"] = "user_explicit"
        if str(changes.get("not_derivable") or "").strip() and loaded.memory.review.issues:
            issues = [issue for issue in loaded.memory.review.issues if issue != "not_derivable_missing"]
            fields["review"] = {**fields["review"], "issues": issues}
        edited = noting_switch(loaded, prepare(self._store.project, fields, loaded))
        if tried_as(edited.memory) != tried_as(loaded.memory):
            edited = with_trial(edited, None)
        if edited.memory.topic != loaded.memory.topic and edited.memory.live:
            self._need_free_topic(edited)
        return self._done(self._journal.write(loaded, edited))

    def annotate(self, loaded: MemoryFile, annotated: MemoryFile) -> Outcome:
        """Store the memory with other notes under `review`."""
        return self._done(self._journal.write(loaded, annotated))

    def rehash(self, loaded: MemoryFile) -> Outcome:
        """Record that the memory holds for its evidence as that is now."""
        evidence = rehashed(self._store.project, loaded)
        if evidence == loaded.fields.get("evidence"):
            return self._done(loaded)
        fields = {**loaded.fields, "evidence": evidence, **self._time_of_edit(loaded)}
        return self._done(self._journal.write(loaded, loaded.with_fields(fields)))

    def merge(self, kept: MemoryFile, others: list[MemoryFile], body: str | None = None) -> Outcome:
        """Give `kept` the others' triggers, evidence and check, and archive them."""
        for other in others:
            refuse_a_wrong_merge(kept, other)
            expect_status(other, IN_PLAY, "restore it first")
            expect_status(kept, LIVE if other.memory.live else IN_PLAY, "merge it into the live one instead")
        changes = merged_changes(kept, others, body)
        refuse_too_many_excuses([kept, *others])
        outcome = self.edit(kept, changes)
        merged = with_excuses_of(others, outcome.memory)
        if merged.fields != outcome.memory.fields:
            outcome = outcome.followed_by(self.annotate(outcome.memory, merged))
        for other in others:
            outcome.writes += self.archive(other, f"{MERGED_INTO} {kept.memory.id}").writes
        return outcome

    def undo(self, outcome: Outcome) -> None:
        """Put back the files as they were, provided that nothing has touched them since."""
        for memory_id, after in {after.memory.id: after for _, after in outcome.writes}.items():
            self.get(memory_id, version=after.version)
        touched = {after.memory.id for _, after in outcome.writes}
        for before, _ in outcome.writes:
            if before and before.memory.live and {r["id"] for r in self._rivals(before)} - touched:
                self._need_free_topic(before)
        with self._journal.all_or_nothing():
            self._journal.take_back(outcome.writes)

    def finish_interrupted(self) -> None:
        live = [each for each in self._summaries if each["status"] in LIVE and each["source"] != "included"]
        for rivals in by_store_and_topic(live):
            if len(rivals) > 1:
                self._supersede([summary for summary in rivals if summary not in standing(rivals)])
        self._journal.unreported()

    def _make_live(self, before: MemoryFile | None, loaded: MemoryFile, **review: object) -> Outcome:
        rivals = displaced_by(loaded.summary(), self._summaries)
        live = self._with_status(loaded, "active", **review)
        if rivals:
            live = live.with_fields({**live.fields, "replaces": rivals[0]["id"]})
            live = inheriting_excuses(live, self._store.load(rivals[0]))
        self._supersede(rivals[1:])
        self._journal.write(before, live)
        self._supersede(rivals[:1])
        return self._done(live)

    def _supersede(self, summaries: list[Summary]) -> None:
        for old in map(self._store.load, summaries):
            self._journal.write(old, self._with_status(old, "superseded"))

    def _rivals(self, loaded: MemoryFile) -> list[Summary]:
        return rivals_of(loaded.summary(), self._summaries)

    def _time_of_edit(self, loaded: MemoryFile) -> Fields:
        """Left to git where there is one: a line that every edit changed would always conflict."""
        return {} if self._store.project.checkout and not loaded.source.is_personal else {"updated": now()}

    def _need_free_topic(self, loaded: MemoryFile) -> None:
        if rivals := self._rivals(loaded):
            title, name = rivals[0]["title"], short_id(rivals[0]["id"])
            raise Invalid(Problem(f'"{title}" is live on it', f"archive {name} first", "topic"))

    def _completed(self, fields: Fields) -> Fields:
        """With what a hand-written file left out, and the keys that it has where they were."""
        whole = new_fields(fields, self._project_id)
        return {key: whole.get(key) for key in (*fields, *whole)}

    def _with_status(self, loaded: MemoryFile, status: Status, **review: object) -> MemoryFile:
        fields = self._completed(canonical(loaded.fields, loaded.memory))
        notes = {
            key: value
            for key, value in {**fields["review"], **review}.items()
            if value is not None or key not in review
        }
        return loaded.with_fields({**fields, "status": status, "review": notes, "updated": now()})

    def _done(self, loaded: MemoryFile) -> Outcome:
        writes = self._journal.unreported()
        losers = overridden_by(loaded.summary(), self._summaries) if _takes_topic(loaded, writes) else []
        return Outcome(loaded, writes, list(map(self._store.load, losers)))


Act = Callable[[Lifecycle], Outcome]


@contextmanager
def changing(store: Store, *, by: Actor = "person", dry_run: bool = False) -> Iterator[Lifecycle]:
    with store.project.lock_store():
        if not dry_run:
            for source in store.sources():
                if source.kind in ("project", "package"):  # this lock does not cover the others
                    discard_unfinished(str(Path(store.root, source.folder)))
        lifecycle = Lifecycle(store, by, dry_run)
        lifecycle.finish_interrupted()
        yield lifecycle


def _takes_topic(loaded: MemoryFile, writes: list[Write]) -> bool:
    """It is live on a topic on which nothing that was written was live before."""
    held = [before.memory.topic for before, _ in writes if before and before.memory.live]
    return bool(writes) and loaded.memory.live and loaded.memory.topic not in held


def _wording(fields: Fields) -> list[object]:
    check = fields.get("check")
    say = check.get("say") if isinstance(check, dict) else None
    return [fields.get("title"), fields.get("body"), fields.get("not_derivable") or "", say]
