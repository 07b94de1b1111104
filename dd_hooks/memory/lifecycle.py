"""Every change of a memory's status or text.

Each runs under one lock on the store. Files are written in an order that is safe to interrupt: a memory that
`replaces` another hides it from the hook at once, and the next writer finishes what a crash left undone.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from dd_hooks.engine.credentials import refuse_credentials
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.privacy import redact
from dd_hooks.memory.drafting import canonical, new_fields, now, prepare, rehashed
from dd_hooks.memory.format.schema import CONTENT, LIVE, Actor, Fields, Memory
from dd_hooks.memory.loading import Loaded
from dd_hooks.memory.store import Store, short_id
from dd_hooks.memory.topics import by_store_and_topic, on_topic_of, standing
from dd_hooks.state.files import discard_unfinished
from dd_hooks.state.lock import Lock
from dd_hooks.state.shapes import Summary
from dd_hooks.state.sources import Source

_LONGEST_REASON, _MOST_DISPUTES = 500, 12


class Conflict(Invalid):
    """The file changed after it was shown."""


@dataclass
class Outcome:
    """The memory that was asked about, and every write: the file before, if any, and after."""

    memory: Loaded
    writes: list[tuple[Loaded | None, Loaded]] = field(default_factory=list)

    @property
    def others(self) -> list[Loaded]:
        return [after for _, after in self.writes if after.memory.id != self.memory.memory.id]


class Lifecycle:
    """Get one from `changing`."""

    def __init__(self, store: Store, by: Actor, dry_run: bool) -> None:
        self._by = by
        # An agent's decision is put to the person first, unless `auto_accept` is on.
        self.approver = "dd" if by == "agent" and store.config.auto_accept else "person"
        self._store, self._project_id, self._dry_run = store, store.project_id, dry_run
        self._summaries = {summary["id"]: summary for summary in store.summaries()}
        self._writes: list[tuple[Loaded | None, Loaded]] = []

    def get(self, reference: str, prefer: tuple[str, ...] = LIVE, version: str = "") -> Loaded:
        loaded = self._store.get(reference, prefer, list(self._summaries.values()))
        if version and version != loaded.version:
            raise Conflict(
                f'"{loaded.memory.title}" has changed on disk since it was shown. Look at it again.'
            )
        return loaded

    def has(self, draft: Loaded) -> bool:
        return draft.memory.id in self._summaries or Path(self._store.root, draft.path).exists()

    def adopt(self, draft: Loaded) -> str:
        """Store a memory from elsewhere with its own status, unless its topic is taken. Says if it was."""
        is_taken = draft.memory.live and bool(self._rivals(draft))
        self.create(draft.with_fields({**draft.fields, "status": "candidate"}) if is_taken else draft)
        return "a candidate, since its topic has a live memory" if is_taken else ""

    def create(self, draft: Loaded, *, accepted_by: str = "") -> Outcome:
        """Store a draft as it is, or live if someone accepts it. On a live topic it is a revision."""
        memory = draft.memory
        if self.has(draft):
            raise Invalid(Problem(f"{memory.id} is taken", "leave the id out, or edit that memory", "id"))
        if accepted_by:
            return self._make_live(None, draft, accepted={"by": accepted_by, "at": now()})
        if memory.status == "candidate" and (rivals := self._rivals(draft)):
            draft = draft.with_fields({**draft.fields, "replaces": rivals[0]["id"]})
        return self._done(self._write(None, draft))

    def accept(self, loaded: Loaded) -> Outcome:
        """Make a candidate live, settle a dispute, or choose between two live memories on one topic."""
        if loaded.memory.status == "active" and not self._rivals(loaded):
            return self._done(loaded)
        _expect(loaded, ("candidate", *LIVE), "restore it first")
        if loaded.check_problems and not loaded.memory.live:
            raise Invalid(*loaded.check_problems)
        return self._make_live(loaded, loaded, accepted={"by": self.approver, "at": now()}, disputes=None)

    def reject(self, loaded: Loaded, reason: str = "") -> Outcome:
        _expect(loaded, ("candidate",), "only a candidate can be rejected; archive it instead")
        return self.archive(loaded, reason or "rejected")

    def archive(self, loaded: Loaded, reason: str = "") -> Outcome:
        _expect(loaded, ("candidate", "superseded", *LIVE), "nothing to do")
        note = {"from": loaded.memory.status, "at": now(), **({"reason": _reason(reason)} if reason else {})}
        return self._done(self._write(loaded, self._with_status(loaded, "archived", archived=note)))

    def restore(self, loaded: Loaded) -> Outcome:
        """Back to the status that it had. Where that is not on record, a person must accept it again."""
        _expect(loaded, ("archived", "superseded"), "only an archived or superseded memory can be restored")
        note = (loaded.memory.review.model_extra or {}).get("archived")
        status = "candidate"
        if loaded.memory.status == "superseded":
            status = "active"
        elif isinstance(note, dict) and note.get("from") in (*LIVE, "superseded"):
            status = note["from"]
        if status in LIVE:
            self._need_free_topic(loaded)
        return self._done(self._write(loaded, self._with_status(loaded, status, archived=None)))

    def dispute(self, loaded: Loaded, reason: str) -> Outcome:
        _expect(loaded, LIVE, "only a live memory can be disputed")
        disputes = [*disputes_of(loaded.memory), {"reason": _reason(reason), "by": self._by, "at": now()}]
        contested = self._with_status(loaded, "contested", disputes=disputes[-_MOST_DISPUTES:])
        return self._done(self._write(loaded, contested))

    def edit(self, loaded: Loaded, changes: Fields) -> Outcome:
        """Change what is asked, and nothing else. None removes a field."""
        if fixed := [key for key in changes if key in Memory.model_fields and key not in CONTENT]:
            raise Invalid(*(Problem("cannot be edited", "leave it out", key) for key in fixed))
        if all(loaded.fields.get(key) == value for key, value in changes.items()):
            return self._done(loaded)
        fields = {**loaded.fields, **changes, **self._time_of_edit(loaded)}
        if self._by == "person" and _wording(fields) != _wording(loaded.fields):
            fields["origin"] = "user_explicit"
        if str(changes.get("not_derivable") or "").strip() and loaded.memory.review.issues:
            issues = [issue for issue in loaded.memory.review.issues if issue != "not_derivable_missing"]
            fields["review"] = {**fields["review"], "issues": issues}
        edited = prepare(self._store.project, fields, loaded)
        if edited.memory.topic != loaded.memory.topic and edited.memory.live:
            self._need_free_topic(edited)
        return self._done(self._write(loaded, edited))

    def rehash(self, loaded: Loaded) -> Outcome:
        """Record that the memory holds for its evidence as that is now."""
        evidence = rehashed(self._store.project, loaded)
        if evidence == loaded.fields.get("evidence"):
            return self._done(loaded)
        fields = {**loaded.fields, "evidence": evidence, **self._time_of_edit(loaded)}
        return self._done(self._write(loaded, loaded.with_fields(fields)))

    def merge(self, kept: Loaded, others: list[Loaded], body: str | None = None) -> Outcome:
        """Give `kept` the others' triggers, evidence and check, and archive them."""
        changes = canonical(kept.fields, kept.memory)
        for other in others:
            if other.memory.id == kept.memory.id:
                raise Invalid("a memory cannot be merged into itself")
            if other.source.folder != kept.source.folder:
                raise Invalid(f"{kept.path} and {other.path} are in different stores; archive one instead")
            _expect(other, ("candidate", *LIVE), "restore it first")
            _expect(
                kept,
                LIVE if other.memory.live else ("candidate", *LIVE),
                "merge it into the live one instead",
            )
            theirs = canonical(other.fields, other.memory)
            for key in ("triggers", "evidence", "revisit_when"):
                ours = changes.get(key, [])
                changes[key] = ours + [item for item in theirs.get(key, []) if item not in ours]
            if "check" in theirs and changes.setdefault("check", theirs["check"]) != theirs["check"]:
                raise Invalid(
                    Problem(
                        "a memory holds one, and these differ",
                        "remove one first, or keep both memories",
                        "check",
                    )
                )
        changes["body"] = body or changes["body"]
        before = canonical(kept.fields, kept.memory)
        outcome = self.edit(
            kept, {key: value for key, value in changes.items() if value and value != before.get(key)}
        )
        for other in others:
            outcome.writes += self.archive(other, f"merged into {kept.memory.id}").writes
        return outcome

    def undo(self, outcome: Outcome) -> None:
        """Put back the files as they were, provided that nothing has touched them since."""
        for memory_id, after in {after.memory.id: after for _, after in outcome.writes}.items():
            self.get(memory_id, version=after.version)
        touched = {after.memory.id for _, after in outcome.writes}
        for before, _ in outcome.writes:
            if before and before.memory.live and {r["id"] for r in self._rivals(before)} - touched:
                self._need_free_topic(before)
        for before, after in reversed(outcome.writes):
            self._write(after, before or self._with_status(after, "archived"))

    def finish_interrupted(self) -> None:
        live = [
            each
            for each in self._summaries.values()
            if each["status"] in LIVE and each["source"] != "included"
        ]
        for rivals in by_store_and_topic(live):
            self._supersede(
                [summary for summary in rivals if len(rivals) > 1 and summary not in standing(rivals)]
            )
        self._writes = []

    def _make_live(self, before: Loaded | None, loaded: Loaded, **review: object) -> Outcome:
        rivals = self._rivals(loaded)
        replaced = self._summaries.get(loaded.memory.replaces or "")
        if replaced and Source.of(replaced).folder != loaded.source.folder:
            replaced = None
        if not loaded.memory.live and replaced and replaced["status"] in LIVE and replaced not in rivals:
            rivals.append(replaced)  # a revision that moves its memory to another topic
        live = self._with_status(loaded, "active", **review)
        if rivals:
            live = live.with_fields({**live.fields, "replaces": rivals[0]["id"]})
        self._supersede(rivals[1:])
        self._write(before, live)
        self._supersede(rivals[:1])
        return self._done(live)

    def _supersede(self, summaries: list[Summary]) -> None:
        for old in map(self._store.load, summaries):
            self._write(old, self._with_status(old, "superseded"))

    def _rivals(self, loaded: Loaded) -> list[Summary]:
        on_topic = on_topic_of(loaded.summary(), list(self._summaries.values()))
        return [each for each in on_topic if each["status"] in LIVE and each["id"] != loaded.memory.id]

    def _time_of_edit(self, loaded: Loaded) -> Fields:
        """Left to git where there is one: a line that every edit changed would always conflict."""
        return {} if self._store.project.checkout and not loaded.source.is_personal else {"updated": now()}

    def _need_free_topic(self, loaded: Loaded) -> None:
        for rival in self._rivals(loaded):
            raise Invalid(
                Problem(
                    f'"{rival["title"]}" is live on it', f"archive {short_id(rival['id'])} first", "topic"
                )
            )

    def _completed(self, fields: Fields) -> Fields:
        """With what a hand-written file left out, and the keys that it has where they were."""
        whole = new_fields(fields, self._project_id)
        return {key: whole.get(key) for key in (*fields, *whole)}

    def _with_status(self, loaded: Loaded, status: str, **review: object) -> Loaded:
        fields = self._completed(canonical(loaded.fields, loaded.memory))
        notes = {
            key: value
            for key, value in {**fields["review"], **review}.items()
            if value is not None or key not in review
        }
        return loaded.with_fields({**fields, "status": status, "review": notes, "updated": now()})

    def _write(self, before: Loaded | None, after: Loaded) -> Loaded:
        if not self._dry_run:
            self._store.write(after)
        self._summaries[after.memory.id] = after.summary()
        self._writes.append((before, after))
        return after

    def _done(self, loaded: Loaded) -> Outcome:
        writes, self._writes = self._writes, []
        return Outcome(loaded, writes)


@contextmanager
def changing(store: Store, *, by: Actor = "person", dry_run: bool = False) -> Iterator[Lifecycle]:
    with Lock.on_store(store.project):
        for source in () if dry_run else store.sources():
            if source.kind in ("project", "package"):  # this lock does not cover the others
                discard_unfinished(str(Path(store.root, source.folder)))
        lifecycle = Lifecycle(store, by, dry_run)
        lifecycle.finish_interrupted()
        yield lifecycle


def disputes_of(memory: Memory) -> list[Fields]:
    disputes = (memory.review.model_extra or {}).get("disputes")
    return [each for each in disputes if isinstance(each, dict)] if isinstance(disputes, list) else []


def _wording(fields: Fields) -> list[object]:
    check = fields.get("check")
    say = check.get("say") if isinstance(check, dict) else None
    return [fields.get("title"), fields.get("body"), fields.get("not_derivable") or "", say]


def _expect(loaded: Loaded, statuses: tuple[str, ...], remedy: str) -> None:
    if loaded.memory.status not in statuses:
        raise Invalid(Problem(f'"{loaded.memory.title}" is {loaded.memory.status}', remedy, "status"))


def _reason(reason: str) -> str:
    reason = redact("reason", reason)
    if not 0 < len(reason.strip()) <= _LONGEST_REASON:
        raise Invalid(Problem(f"say why, in 1 to {_LONGEST_REASON} characters", field="reason"))
    refuse_credentials("reason", reason)
    return reason.strip()
