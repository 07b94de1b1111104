"""Finding the transcripts that were asked for, and bringing the cache up to date with them."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Literal, cast

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import counted
from dd_hooks.history import cache as caching
from dd_hooks.history.cache import Cache, CachedTranscript
from dd_hooks.history.entire import Entire, Published
from dd_hooks.history.entire_gaps import kept_elsewhere, missing_from
from dd_hooks.history.one_transcript import UNKNOWN_FORMAT, ReadRequest, Unread, read_transcript
from dd_hooks.history.parsing import heading_of, readers
from dd_hooks.history.records import Progress, Skipped, no_progress
from dd_hooks.history.sources import Sources
from dd_hooks.history.workers import in_parallel
from dd_hooks.history.worktrees import ProjectFolders
from dd_hooks.hosts.protocol import Heading, Transcript, in_files
from dd_hooks.state.files import MIB
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import Project

Source = Literal["own", "published", "given"]
_BYTES_WORTH_A_PROCESS = 3 * MIB
_DEEPEST_SUBAGENT = 10


@dataclass
class FoundTranscript:
    transcript: Transcript
    source: Source
    person: str

    @property
    def key(self) -> str:
        return f"{self.source} {self.transcript.location}".encode(errors="replace").decode()

    @property
    def stamp(self) -> str:
        return f"{self.transcript.size} {self.transcript.changed if self.transcript.file else ''}"


class Gathering:
    def __init__(self, project: Project, sources: Sources, env: Mapping[str, str], cache: Cache) -> None:
        self._project, self._sources, self._env, self._cache = project, sources, env, cache
        self._folders = ProjectFolders(project, env)
        self._listed: list[Source] = []  # those of which all transcripts are known
        self._room = 0  # the bytes that the cache may still take
        self.skipped: list[Skipped] = []

    def gather(self, progress: Progress) -> list[tuple[FoundTranscript, CachedTranscript]]:
        if self._sources.cached_besides is not None:
            return self._cached(self._sources.cached_besides)
        if self._sources.given:
            return self._gather_once(progress)
        record = self._folders.record
        try:
            gathered = self._gather_once(progress)
            while self._folders.has_grown:
                self._folders.has_grown = False
                self._forget_misplaced(gathered)
                self.skipped.clear()
                gathered = self._gather_once(progress)
        finally:
            record.save()  # even on an interrupt, since a cached transcript is not read again
        if record.problem:
            self.skipped.append(Skipped(f"the record of removed worktrees in {record.path}", record.problem))
        return gathered

    def _cached(self, besides: tuple[str, ...]) -> list[tuple[FoundTranscript, CachedTranscript]]:
        """Nothing is listed or read, so each transcript is as it was when it last was."""
        gathered = []
        for key, kept in self._cache.transcripts().items():
            source, _, location = key.partition(" ")
            has_gone = bool(kept.file) and not os.path.exists(kept.file)
            if source != "given" and not has_gone and kept.conversation not in besides:
                transcript = Transcript(location, os.path.basename(location), 0, 0, BytesIO)
                gathered.append((FoundTranscript(transcript, cast(Source, source), ""), kept))
        return gathered

    def _forget_misplaced(self, gathered: list[tuple[FoundTranscript, CachedTranscript]]) -> None:
        """A worktree inside the project passes for one of its folders until it is known."""
        for found, kept in gathered:
            with suppress(OSError):  # it has just gone
                known = heading_of(found.transcript) if found.source == "own" else None
                if known and self._folders.root_of(known[1], found.transcript.changed) != kept.root:
                    self._cache.forget(kept)

    def _gather_once(self, progress: Progress) -> list[tuple[FoundTranscript, CachedTranscript]]:
        listed = self._given() if self._sources.given else self._of_project()
        found = {each.key: each for each in listed}
        cached = self._cache.transcripts()
        for key in list(cached):
            if self._is_outdated(cached[key], found.get(key)):
                self._cache.forget(cached.pop(key))
        wanted = self._wanted(list(found.values()))
        self._room = caching.MOST_BYTES
        self._read_what_is_new(wanted, cached, progress)
        gathered = [(each, cached.pop(each.key)) for each in wanted if each.key in cached]
        for other in sorted(cached.values(), key=lambda each: -each.read_at):
            self._room -= other.size
            if self._room < 0:
                self._cache.forget(other)
        return gathered

    def _wanted(self, found: list[FoundTranscript]) -> list[FoundTranscript]:
        """Those that the sources ask for, the newest first."""
        earliest = self._sources.earliest()
        oldest = datetime.fromisoformat(earliest).timestamp() if earliest else 0
        wanted = [each for each in found if each.transcript.changed >= oldest]
        if len(wanted) < len(found):  # an older subagent may belong to a conversation that went on
            on_disk = [each for each in found if each.source != "published"]
            for group in _by_conversation(_with_headings(on_disk)):
                if any(each.transcript.changed >= oldest for each in group):
                    wanted += [each for each in group if each.transcript.changed < oldest]
        if self._sources.only is not None:
            wanted = [each for each in wanted if each.transcript.location in self._sources.only]
        return sorted(wanted, key=lambda each: -each.transcript.changed)

    def _is_outdated(self, cached: CachedTranscript, found: FoundTranscript | None) -> bool:
        if found:
            return found.stamp != cached.stamp
        if cached.location.partition(" ")[0] in self._listed:
            return True
        return bool(cached.file) and not os.path.exists(cached.file)

    def _read_what_is_new(
        self, wanted: list[FoundTranscript], cached: dict[str, CachedTranscript], progress: Progress
    ) -> None:
        """Adds to `cached`, and takes from `wanted` those for which there is no room."""
        roots = {each.key: self._root_of(each) for each in wanted if each.key not in cached}
        wanted[:] = [each for each in wanted if roots.get(each.key, "") is not None]
        new = {each.key: each for each in wanted if each.key in roots}
        processes = sum(each.transcript.size for each in new.values()) // _BYTES_WORTH_A_PROCESS
        requests = self._requests(wanted, cached, roots, progress if new else no_progress)
        with in_parallel(partial(read_transcript, self._project), requests, processes=processes) as results:
            for result in results:
                if isinstance(result, Unread):
                    self._note_unread(new[result.key], result.why)
                    continue
                transcript, rows = result
                if new[transcript.location].source == "own":
                    self._folders.note_worktrees(rows, transcript.root)
                self._cache.add(transcript, rows)
                cached[transcript.location] = transcript
                self._room -= transcript.size

    def _requests(
        self,
        wanted: list[FoundTranscript],
        cached: dict[str, CachedTranscript],
        roots: dict[str, str | None],
        progress: Progress,
    ) -> Iterator[ReadRequest]:
        for number, found in enumerate(progress(wanted, "Reading")):
            if self._room <= 0:
                why = "there is no room for them beside the newer ones; name them with --from"
                self.skipped.append(Skipped(f"the oldest {counted(len(wanted) - number, 'transcript')}", why))
                del wanted[number:]
                return
            if found.key in roots:
                yield ReadRequest(found.key, found.stamp, found.transcript, roots[found.key] or "")
            else:
                self._room -= cached[found.key].size

    def _root_of(self, found: FoundTranscript) -> str | None:
        """Where the project lay for one's own conversation. None for one that is not to be read."""
        if found.source != "own":
            return ""
        try:
            known = heading_of(found.transcript)
        except OSError as error:
            self._note_unread(found, error.strerror or str(error))
            return None
        if known is None:  # a host keeps files with no conversation in them, too
            return None
        return self._folders.root_of(known[1], found.transcript.changed) or None

    def _note_unread(self, found: FoundTranscript, why: str) -> None:
        transcript = found.transcript
        if why == UNKNOWN_FORMAT and transcript.file in [_absolute(path) for path in self._sources.given]:
            raise Invalid(f"{transcript.location}: {why}. Give a file that one wrote.")
        name = transcript.location if transcript.file else f"{transcript.name} in Entire's checkpoints"
        self.skipped.append(Skipped(name, why))

    def own_conversations(self) -> list[list[Transcript]]:
        """The transcripts of each conversation, subagents' included. Only their headings are read."""
        own = _with_headings([found for found in self._of_project() if found.source == "own"])
        ours = [
            (found, heading)
            for found, heading in own
            if self._folders.root_of(heading, found.transcript.changed)
        ]
        return [[found.transcript for found in group] for group in _by_conversation(ours)]

    def _given(self) -> list[FoundTranscript]:
        files = []
        for path in map(_absolute, self._sources.given):
            if path.is_dir():
                files += [*path.rglob("*.jsonl"), *path.rglob("*.jsonl.zst"), *path.rglob("session-*.json")]
            elif path.is_file():
                files += [path, *(each for reader in readers().values() for each in reader.beside(path))]
            else:
                raise Invalid(f"{path} is no file or folder; name a transcript, or a folder that has some.")
        return [FoundTranscript(each, "given", "") for each in in_files(files)]

    def _of_project(self) -> list[FoundTranscript]:
        project, me = self._project, ""
        git = Git(project, self._env, 30)
        with suppress(GitError):
            me = git.ask("config", "user.name", may_say_no=True).decode(errors="replace").strip()
        self._listed.append("own")
        roots = self._folders.roots()
        found = []
        for host, reader in readers().items():
            try:
                found += [FoundTranscript(each, "own", me) for each in reader.of_projects(roots, self._env)]
            except OSError as error:
                self.skipped.append(Skipped(f"the conversations of {host}", str(error)))
        if project.checkout and not self._sources.mine:
            try:
                found += self._published()
            except GitError as error:
                self.skipped.append(Skipped("Entire's checkpoints", str(error)))
        return found

    def _published(self) -> list[FoundTranscript]:
        entire = Entire(self._project, self._env)
        stamp = entire.stamp()
        if (noted := self._cache.note("entire", stamp)) is None:
            noted = json.dumps([asdict(each) for each in entire.published()])
            self._cache.save_note("entire", stamp, noted)
        published = [Published(**fields) for fields in json.loads(noted)]
        self._listed.append("published")
        self.skipped += [*kept_elsewhere(self._project), *missing_from(published)]
        return [
            FoundTranscript(entire.transcript(each), "published", each.person)
            for each in published
            if each.blobs
        ]


def _with_headings(found: list[FoundTranscript]) -> list[tuple[FoundTranscript, Heading]]:
    headed = []
    for each in found:
        with suppress(OSError):  # it is named when it is read
            if known := heading_of(each.transcript):
                headed.append((each, known[1]))
    return headed


def _by_conversation(headed: list[tuple[FoundTranscript, Heading]]) -> list[list[FoundTranscript]]:
    parents = {heading.agent: heading.conversation for _, heading in headed if heading.agent}
    conversations = defaultdict(list)
    for found, heading in headed:
        name = heading.conversation or found.transcript.location
        for _ in range(_DEEPEST_SUBAGENT):
            name = parents.get(name, name)
        conversations[name].append(found)
    return list(conversations.values())


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
