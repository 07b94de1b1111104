"""A project's history, read once and then looked up."""

import heapq
import os
import sqlite3
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Self

import regex

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.native import digest
from dd_hooks.history.cache import FILE_NAME, Cache, code_version, discard
from dd_hooks.history.gathering import Gathering
from dd_hooks.history.grouping import conversations_of
from dd_hooks.history.left_out import left_out_of
from dd_hooks.history.records import Conversation, Progress, Record, Said, Skipped, no_progress
from dd_hooks.history.rows import Row
from dd_hooks.history.sources import Sources
from dd_hooks.history.steps import RESULT, Step
from dd_hooks.hosts.protocol import Transcript
from dd_hooks.state.folder import Folder
from dd_hooks.state.project import Project

_SECONDS_FOR_ANOTHER_READER = 900
_SECONDS_IN_A_HURRY = 0.2
_SECONDS_TO_MATCH_ONE, _SECONDS_TO_MATCH_ALL = 1, 20
_CALLS_BEFORE_A_PROMPT = 3


def read_history(
    project: Project, sources: Sources, env: Mapping[str, str], progress: Progress = no_progress
) -> "History":
    """Reads what is new. Close the result, or use it in a `with`."""
    folder = project.state
    try:
        with folder.lock("history.lock", _SECONDS_FOR_ANOTHER_READER):
            try:
                return History(project, sources, env, progress, folder)
            except sqlite3.DatabaseError:
                discard(folder)
                return History(project, sources, env, progress, folder)
    except (OSError, sqlite3.Error) as error:
        history = History(project, sources, env, progress, None)
        why = f"it cannot be written ({error}), so everything is read anew each time"
        history.skipped.append(Skipped(f"the cache in {folder.path}", why))
        return history


def cached_history(project: Project, env: Mapping[str, str], besides: list[str]) -> "History | None":
    """For a caller that cannot wait. None if there is no cache, or another process is filling it."""
    if not os.path.isfile(project.state.file(FILE_NAME)):
        return None
    try:
        with project.state.lock("history.lock", _SECONDS_IN_A_HURRY):
            return History(project, Sources(cached_besides=tuple(besides)), env, no_progress, project.state)
    except (OSError, sqlite3.Error):
        return None


def own_conversations(project: Project, env: Mapping[str, str]) -> list[list[Transcript]]:
    """The transcripts of each of this person's conversations. Nothing is cached."""
    with closing(Cache(None)) as cache:
        return Gathering(project, Sources(mine=True), env, cache).own_conversations()


class History:
    """As it stood when it was read. Any thread may use it."""

    def __init__(
        self,
        project: Project,
        sources: Sources,
        env: Mapping[str, str],
        progress: Progress,
        folder: Folder | None,
    ) -> None:
        self._earliest, self._folder, self._lock = sources.earliest(), folder, threading.Lock()
        self.sources = sources
        self._cache = Cache(folder)
        try:
            gathering = Gathering(project, sources, env, self._cache)
            gathered = gathering.gather(progress)
            self._cache.hold()
            shared = self._cache.shared_refs()
        except BaseException:
            self._cache.close()
            raise
        self._transcripts = conversations_of(gathered)
        self._conversation_of = {kept.id: each for each, group in self._transcripts.items() for kept in group}
        self._owners: dict[str, int] = {}  # of each ref that several transcripts hold
        self._copied: dict[int, list[str]] = defaultdict(
            list
        )  # the refs that a transcript holds, but not owns
        self._settle_copies(shared)
        self.conversations = [
            conversation
            for conversation in self._transcripts
            if conversation.last >= self._earliest and self._has_steps_of_its_own(conversation)
        ]
        self.skipped = gathering.skipped + [each for pair in gathered for each in left_out_of(*pair)]

    def _settle_copies(self, shared: dict[str, list[int]]) -> None:
        """What several transcripts hold is the oldest one's."""
        ranks = {transcript: rank for rank, transcript in enumerate(self._conversation_of)}
        for ref, holders in shared.items():
            oldest_first = sorted(ranks.keys() & holders, key=ranks.__getitem__)
            if oldest_first:
                self._owners[ref] = oldest_first[0]
            for transcript in oldest_first[1:]:
                self._copied[transcript].append(ref)

    def _has_steps_of_its_own(self, conversation: Conversation) -> bool:
        return any(each.rows > len(self._copied[each.id]) for each in self._transcripts[conversation])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._cache.close()

    @property
    def skipped_lines(self) -> int:
        return sum(each.lines for each in self.skipped)

    def is_own(self, conversation: Conversation) -> bool:
        """A host on this machine keeps it, and may delete it."""
        return self._transcripts[conversation][0].location.startswith("own ")

    def session_of(self, conversation: Conversation) -> str:
        """The id by which its host knows it, which two conversations may share."""
        return self._transcripts[conversation][0].conversation

    def length_of(self, conversation: Conversation) -> int:
        """How many steps it has."""
        return sum(transcript.rows for transcript in self._transcripts[conversation])

    def has(self, ref: str) -> bool:
        with self._using_cache():
            return any(holder in self._conversation_of for holder in self._cache.holders(ref))

    def opening_of(self, conversation: Conversation) -> str:
        return self._transcripts[conversation][0].opening

    def subagents_of(self, conversation: Conversation) -> list[str]:
        """Those that have a transcript of their own."""
        return [transcript.agent for transcript in self._transcripts[conversation] if transcript.agent]

    def kept_walks(self, conversation: Conversation) -> list[str]:
        """What the judge has kept of this conversation as it now stands, the newest first."""
        with self._using_cache():
            return self._cache.walks(self._version_of(conversation))

    def keep_walk(self, conversation: Conversation, value: str) -> None:
        transcripts = [transcript.id for transcript in self._transcripts[conversation]]
        with self._using_cache():
            self._cache.keep_walk(self._version_of(conversation), transcripts, value)

    def _version_of(self, conversation: Conversation) -> str:
        """A digest that changes whenever `steps` gives anything else."""
        parts = [str(code_version()), conversation.id]
        if conversation.first < self._earliest:
            parts.append(self._earliest)
        for transcript in self._transcripts[conversation]:
            parts += [transcript.location, transcript.stamp, *sorted(self._copied[transcript.id])]
        return digest(*parts)

    def steps(self, conversation: Conversation, *, with_originals: bool = False) -> Iterator[Step]:
        """In the order of time, with what a fork copied and what is too old, which do not count."""
        streams: list[list[tuple[Row, int]]] = []
        with_a_transcript = {kept.agent for kept in self._transcripts[conversation] if kept.agent}
        retold: set[str] = set()  # the refs of a subagent's rows in its parent's transcript, which says less
        for kept in self._transcripts[conversation]:
            with self._using_cache():
                rows = self._cache.rows(kept.id, with_originals=with_originals)
            others = with_a_transcript - {kept.agent}
            retold.update(row.ref for row in rows if row.agent in others)
            streams.append([(row, kept.id) for row in rows if row.agent not in others])
        for row, transcript in heapq.merge(*streams, key=lambda pair: pair[0].ended):
            owner = self._owners.get(row.ref, transcript)
            if row.ref in retold and self._conversation_of[owner] == conversation:
                owner = transcript
            if owner == transcript or self._conversation_of[owner] != conversation:
                yield Step(conversation, row, counts=owner == transcript and row.ended >= self._earliest)

    def records(self, conversation: Conversation) -> list[Record]:
        return [record for step in self.steps(conversation) if step.counts for record in step.records()]

    def get(self, ref: str) -> Record | None:
        return next(iter(self.around(ref, 0, 0)), None)

    def around(self, ref: str, before: int, after: int) -> list[Record]:
        """Empty if there is no such ref."""
        entry = ref.removesuffix(RESULT)
        with self._using_cache():
            holders = self._cache.holders(entry) if entry.isascii() else []
        holders = [each for each in holders if each in self._conversation_of]
        if not holders:
            return []
        conversation = self._conversation_of[self._owners.get(entry, holders[0])]
        steps = (step for step in self.steps(conversation) if step.row.ended >= self._earliest)
        records = [record for step in steps for record in step.records()]
        for at, record in enumerate(records):
            if record.ref == ref:
                return records[max(0, at - before) : at + after + 1]
        return []

    def prompts(self) -> list[Said]:
        """All that people said, oldest first."""
        said = []
        for conversation in self.conversations:
            reply, calls = None, deque[Record](maxlen=_CALLS_BEFORE_A_PROMPT)
            for step in self.steps(conversation):
                if step.row.role == "person":
                    if step.counts:
                        said.append(Said(step.record(), reply, tuple(calls)))
                    reply = None
                    calls.clear()
                elif step.row.kind == "reply" and not step.row.agent:
                    reply = step.record()
                elif step.row.kind == "call" and not step.row.agent:
                    calls.append(step.record())
        return sorted(said, key=lambda each: each.record.at)

    def search(self, pattern: str, role: str | None = None) -> list[Record]:
        """Oldest first. Raises Invalid for a pattern that is faulty or runs away."""
        compiled, found, spent = search_pattern(pattern), [], 0.0
        for conversation in self.conversations:
            for record in self.records(conversation):
                if role and record.role != role:
                    continue
                started = time.process_time()
                try:
                    if compiled.search(record.text, timeout=_SECONDS_TO_MATCH_ONE):
                        found.append(record)
                    spent += time.process_time() - started
                    if spent > _SECONDS_TO_MATCH_ALL:
                        raise TimeoutError
                except TimeoutError:
                    raise Invalid(
                        f"the search was stopped at {record.ref}, as the pattern takes too long; "
                        "start it with plain words, and put no repeat inside another."
                    ) from None
        return sorted(found, key=lambda record: record.at)

    @contextmanager
    def _using_cache(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.ProgrammingError:
                raise
            except sqlite3.DatabaseError as error:
                if self._folder:
                    discard(self._folder)
                raise Invalid(
                    f"the cache of history was damaged ({error}), and is removed; try again."
                ) from None


def search_pattern(pattern: str) -> "regex.Pattern[str]":
    """Letter case is ignored, unless the pattern starts with `(?-i)`."""
    try:
        return regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise Invalid(
            f"the pattern is no regular expression: {error}. Put \\ before a sign to match it."
        ) from None
