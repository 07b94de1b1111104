"""Finding the transcripts that were asked for, and bringing the cache up to date with them."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import counted
from dd_hooks.history import cache as caching
from dd_hooks.history.cache import Cache, Kept
from dd_hooks.history.entire import Entire, Published
from dd_hooks.history.parsing import Parser, heading_of, likely_root, readers
from dd_hooks.history.records import Progress, Skipped
from dd_hooks.history.rows import rows_of
from dd_hooks.history.sources import Sources
from dd_hooks.history.worktrees import ProjectFolders
from dd_hooks.hosts.protocol import Transcript, in_files
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import Project

Source = Literal["own", "published", "given"]
_UNKNOWN = "it is no transcript of Claude Code, Codex, Gemini CLI, Copilot CLI or OpenCode"


@dataclass
class Found:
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
        self.skipped: list[Skipped] = []

    def gather(self, progress: Progress) -> list[tuple[Found, Kept]]:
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

    def _forget_misplaced(self, gathered: list[tuple[Found, Kept]]) -> None:
        """A worktree inside the project passes for one of its folders until it is known."""
        for found, kept in gathered:
            with suppress(OSError):  # it has just gone
                known = heading_of(found.transcript) if found.source == "own" else None
                if known and self._folders.root_of(known[1], found.transcript.changed) != kept.root:
                    self._cache.forget(kept)

    def _gather_once(self, progress: Progress) -> list[tuple[Found, Kept]]:
        found = {each.key: each for each in (self._given() if self._sources.given else self._of_project())}
        kept = self._cache.transcripts()
        for key in list(kept):
            if self._is_outdated(kept[key], found.get(key)):
                self._cache.forget(kept.pop(key))
        earliest = self._sources.earliest()
        oldest = datetime.fromisoformat(earliest).timestamp() if earliest else 0
        wanted = [each for each in found.values() if each.transcript.changed >= oldest]
        wanted.sort(key=lambda each: -each.transcript.changed)
        has_news = any(each.key not in kept for each in wanted)
        gathered, room = [], caching.MOST_BYTES
        for number, each in enumerate(progress(wanted, "Reading") if has_news else wanted):
            if room <= 0:
                why = "there is no room for them beside the newer ones; name them with --from"
                self.skipped.append(Skipped(f"the oldest {counted(len(wanted) - number, 'transcript')}", why))
                break
            if read := kept.pop(each.key, None) or self._read(each):
                gathered.append((each, read))
                room -= read.size
        for other in sorted(kept.values(), key=lambda each: -each.read_at):
            room -= other.size
            if room < 0:
                self._cache.forget(other)
        return gathered

    def _is_outdated(self, kept: Kept, found: Found | None) -> bool:
        if found:
            return found.stamp != kept.stamp
        return kept.location.partition(" ")[0] in self._listed or bool(
            kept.file and not os.path.exists(kept.file)
        )

    def _read(self, found: Found) -> Kept | None:
        transcript = found.transcript
        try:
            known = heading_of(transcript)
            if known is None:
                if transcript.file in [_absolute(path) for path in self._sources.given]:
                    raise Invalid(f"{transcript.location}: {_UNKNOWN}. Give a .jsonl file that one wrote.")
                if found.source != "own":  # a host keeps files with no conversation in them, too
                    self.skipped.append(Skipped(_named(transcript), _UNKNOWN))
                return None
            host, heading = known
            if found.source == "own":
                root = self._folders.root_of(heading, transcript.changed)
                if not root:
                    return None
            else:
                root = likely_root(self._project, heading.cwd)
            kept = Kept(found.key, found.stamp, str(transcript.file or ""), host, root=root)
            parser = Parser(transcript, root, self._project.root)
            heading.conversation = heading.conversation or transcript.location
            entries = parser.entries(host, heading)
            if found.source == "own":
                entries = self._folders.noting_worktrees(entries, root)
            with self._cache.adding(kept):
                self._cache.add_rows(kept, rows_of(entries, heading, self._project))
                kept.conversation, kept.agent = heading.conversation, heading.agent
                kept.skipped_lines = parser.skipped
        except (OSError, RecursionError) as error:
            why = error.strerror or str(error) if isinstance(error, OSError) else "it is nested too deeply"
            self.skipped.append(Skipped(_named(transcript), why))
            return None
        return kept

    def _given(self) -> list[Found]:
        files = []
        for path in map(_absolute, self._sources.given):
            if path.is_dir():
                files += [*path.rglob("*.jsonl"), *path.rglob("*.jsonl.zst")]
            elif path.is_file():
                files += [path, *(each for reader in readers().values() for each in reader.beside(path))]
            else:
                raise Invalid(f"{path} is no file or folder; name a .jsonl file, or a folder that has some.")
        return [Found(each, "given", "") for each in in_files(files)]

    def _of_project(self) -> list[Found]:
        project, me = self._project, ""
        git = Git(project, self._env, 30)
        with suppress(GitError):
            me = git.ask("config", "user.name", may_say_no=True).decode(errors="replace").strip()
        self._listed.append("own")
        roots = self._folders.roots()
        found = []
        for host, reader in readers().items():
            try:
                found += [Found(each, "own", me) for each in reader.of_projects(roots, self._env)]
            except OSError as error:
                self.skipped.append(Skipped(f"the conversations of {host}", str(error)))
        if project.checkout and not self._sources.mine:
            try:
                found += self._published()
            except GitError as error:
                self.skipped.append(Skipped("Entire's checkpoints", str(error)))
        return found

    def _published(self) -> list[Found]:
        entire = Entire(self._project, self._env)
        stamp = entire.stamp()
        if (noted := self._cache.note("entire", stamp)) is None:
            noted = json.dumps([asdict(each) for each in entire.published()])
            self._cache.save_note("entire", stamp, noted)
        published = [Published(**fields) for fields in json.loads(noted)]
        self._listed.append("published")
        if partial := [each for each in published if each.absent_copies]:
            copies = counted(sum(each.absent_copies for each in partial), "copy", "copies")
            lost = sum(not each.blobs for each in partial)
            effects = {"cannot be read": lost, "may end early": len(partial) - lost}
            effect = " and ".join(f"{counted(n, 'conversation')} {what}" for what, n in effects.items() if n)
            why = f"this clone lacks them, so {effect}; a full clone has them"
            self.skipped.append(Skipped(f"{copies} of transcripts in Entire's checkpoints", why))
        return [Found(entire.transcript(each), "published", each.person) for each in published if each.blobs]


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _named(transcript: Transcript) -> str:
    return transcript.location if transcript.file else f"{transcript.name} in Entire's checkpoints"
