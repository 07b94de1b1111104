"""Finding the transcripts of any host, and reading them as events of this project."""

import heapq
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.native import digest
from dd_hooks.hosts import HOSTS, Host, host_named
from dd_hooks.hosts.event import BadPayload, Event
from dd_hooks.hosts.payload import part
from dd_hooks.hosts.protocol import Heading, Transcripts
from dd_hooks.state.files import MIB
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import Project, relative_to

Payload = dict[str, Any]
LONGEST_LINE = 4 * MIB
_LINES_FOR_A_HEADING = 200


@dataclass
class Transcript:
    path: Path
    host: Host
    reader: Transcripts
    heading: Heading
    opening: str  # the same in every copy of it
    root: str = ""  # of the project in the worktree where it was made, if that is known


@dataclass
class Conversation:
    """The main agent's transcript first, then its subagents'."""

    transcripts: list[Transcript] = field(default_factory=list)
    skipped: int = 0  # lines that were cut short, huge or unknown, once it has been read

    @property
    def name(self) -> str:
        return self.transcripts[0].path.name

    def events(self, project: Project) -> Iterator[tuple[Payload, Event | None]]:
        """In the order of time. A call that a subagent's transcript repeats comes once."""
        self.skipped = 0
        host, seen = self.transcripts[0].host, set()
        streams = [self._payloads(transcript, project) for transcript in self.transcripts]
        for payload in heapq.merge(*streams, key=lambda payload: payload["timestamp"]):
            call = (payload.get("hook_event_name"), str(payload.get("tool_use_id")))
            if "tool_use_id" in payload and len(streams) > 1 and call in seen:
                continue
            seen.add(call)
            try:
                event = host.read_event(payload, {}) if "hook_event_name" in payload else None
            except BadPayload:
                self.skipped += 1
                continue
            edits = event.call.edits if event else []
            for edit in edits:
                edit.existed = part(payload, "tool_response").get("type") != "create"
            yield payload, event

    def _payloads(self, transcript: Transcript, project: Project) -> Iterator[Payload]:
        """One from another clone or worktree is read as if it had been made in this one."""
        heading = transcript.heading
        root = transcript.root or _likely_root(project, heading.cwd)
        theirs, ours = (
            json.dumps(each, ensure_ascii=False)[1:-1].encode(errors="replace")
            for each in (root, project.root)
        )
        whole_name = re.compile(re.escape(theirs) + rb"(?![\w-])")
        is_elsewhere = root != project.root and len(theirs) > 1

        def entries() -> Iterator[Payload]:
            for line in _lines(transcript.path):
                entry = _parsed(whole_name.sub(lambda _: ours, line) if is_elsewhere else line)
                if entry and str(entry.get("type")) in transcript.reader.ENTRY_TYPES:
                    yield entry
                elif line.strip():
                    self.skipped += 1

        cwd = os.path.normpath(os.path.join(project.root, relative_to(root, heading.cwd) or ""))
        return transcript.reader.payloads(entries(), replace(heading, cwd=cwd))


class Copies:
    """A resumed or forked conversation repeats entries of another. They count once."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def has_seen(self, payload: Payload) -> bool:
        entry = payload.get("entry", "")
        key = digest(
            entry, payload["timestamp"], str(payload.get("tool_use_id")), payload.get("hook_event_name", "")
        )
        is_copy = len(entry) >= 32 and key in self._seen
        self._seen.add(key)
        return is_copy


def _likely_root(project: Project, cwd: str) -> str:
    """Claude Code's worktrees lie inside the project, and are soon removed."""
    if worktree := re.match(r".*/\.claude/worktrees/[^/]+", cwd):
        return worktree[0]
    return cwd if relative_to(project.root, cwd) is None else project.root


def find_conversations(project: Project, given: list[Path], env: Mapping[str, str]) -> list[Conversation]:
    """By default, this project's and its worktrees'. Of several copies, the longest counts."""
    found = [transcript for path in given for transcript in _at(path)] if given else _of_project(project, env)
    found += [
        each
        for main in list(found)
        for path in main.reader.subagents_of(main.path)
        for each in _opened(path, main)
    ]
    longest = {each.opening: each for each in sorted(found, key=lambda each: each.path.stat().st_size)}
    conversations: dict[str, Conversation] = {}
    for each in sorted(longest.values(), key=lambda each: (bool(each.heading.agent), each.path)):
        name = each.heading.conversation
        if name in conversations and not each.heading.agent:  # two main transcripts are two conversations
            name = str(each.path)
        conversations.setdefault(name, Conversation()).transcripts.append(each)
    return list(conversations.values())


def _at(path: Path) -> list[Transcript]:
    if path.is_dir():
        return [each for file in sorted(path.rglob("*.jsonl")) for each in _opened(file)]
    if not (found := _opened(path)):
        raise Invalid(
            f"{path} has no entry of a Claude Code transcript or a Codex one; "
            "give a .jsonl file from ~/.claude/projects/ or ~/.codex/sessions/"
        )
    return found


def _of_project(project: Project, env: Mapping[str, str]) -> list[Transcript]:
    roots = [project.root]
    if project.checkout:
        with suppress(GitError):
            listed = os.fsdecode(Git(project, env, 30).ask("worktree", "list", "--porcelain"))
            for line in listed.splitlines():
                if line.startswith("worktree "):
                    top = line.removeprefix("worktree ")
                    roots.append(os.path.normpath(os.path.join(top, project.prefix)))
    readers = filter(None, (host_named(name).transcripts() for name in HOSTS))
    found = [each for reader in readers for path in reader.of_projects(roots) for each in _opened(path)]
    for each in found:
        around = [root for root in roots if relative_to(root, each.heading.cwd) is not None]
        each.root = max(around, key=len, default="")
        if each.root == project.root:
            each.root = _likely_root(project, each.heading.cwd)
    return [each for each in found if each.root]


def _opened(path: Path, parent: Transcript | None = None) -> list[Transcript]:
    """Nothing if no host knows it."""
    if not path.is_file():
        return []
    readers = [(host, reader) for host in map(host_named, HOSTS) if (reader := host.transcripts())]
    root = parent.root if parent else ""
    for line in islice(_lines(path), _LINES_FOR_A_HEADING):
        for host, reader in readers:
            if heading := reader.heading(_parsed(line)):
                name = parent.heading.conversation if parent else heading.conversation or str(path)
                opening = digest(name, line.decode(errors="replace"))
                return [Transcript(path, host, reader, replace(heading, conversation=name), opening, root)]
    return []


def _lines(path: Path) -> Iterator[bytes]:
    """Of a huge line, only a start that cannot be parsed."""
    with path.open("rb") as file:
        while line := file.readline(LONGEST_LINE):
            rest = line
            while len(rest) == LONGEST_LINE and not rest.endswith(b"\n"):
                line, rest = b"{", file.readline(LONGEST_LINE)
            yield line


def _parsed(line: bytes) -> Payload:
    try:
        entry = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}
