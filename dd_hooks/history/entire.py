"""The transcripts that teammates have published in the repository with Entire. Nothing is fetched."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from dd_hooks.engine.native import digest
from dd_hooks.hosts.protocol import Transcript
from dd_hooks.state.files import MIB
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import Project

_REFS = (
    "refs/heads/entire/checkpoints/v1",
    "refs/remotes/*/entire/checkpoints/v1",
    "refs/entire/checkpoints",
)
# A long transcript comes in numbered parts.
_FILE = re.compile(r"(.*)/(metadata\.json|(?:full\.jsonl|full\.log)(?:\.\d+)?)")
_SUBAGENTS_FILE = re.compile(r"(.*/tasks/[^/]+/agent-[\w-]+)(\.jsonl(?:\.\d+)?)")
_LARGEST = 200 * MIB
_SECONDS = 120


@dataclass
class Published:
    """The longest copy of a conversation, or of a subagent's part in it, that this clone has."""

    session: str
    blobs: list[str]  # empty if it has none
    size: int
    person: str
    committed: int
    absent_copies: int


class Entire:
    def __init__(self, project: Project, env: Mapping[str, str]) -> None:
        # An older git fetches what a partial clone lacks, unless it is allowed no way to.
        top = Project(
            project.checkout.top if project.checkout else project.root, project.checkout, project.home
        )
        self._git = Git(top, {**env, "GIT_ALLOW_PROTOCOL": "none"}, _SECONDS)
        listed = self._git.line("for-each-ref", "--format=%(objectname) %(tree)", *_REFS)
        self._trees = dict(
            line.split() for line in listed.splitlines() if len(line.split()) == 2
        )  # by commit

    def stamp(self) -> str:
        """It changes when a ref moves, and when objects arrive."""
        return digest(*self._trees, self._git.line("count-objects", "-v")) if self._trees else ""

    def published(self) -> list[Published]:
        if not self._trees:
            return []
        folders, commits = self._folders(), self._commits()
        sizes = self._sizes({blob for files in folders.values() for blob in files.values()})
        notes = {files.get("metadata.json", "") for files in folders.values()}
        sessions = self._sessions(sorted(note for note in notes if sizes.get(note, MIB) < MIB), sizes)
        copies: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for (_, folder), files in folders.items():
            blobs = tuple(blob for name, blob in sorted(files.items()) if name != "metadata.json")
            session = sessions.get(files.get("metadata.json", ""))
            if ".jsonl" in files:
                session = folder.rpartition("/")[2]
            if blobs:
                copies[session or commits.get(blobs[0], _UNKNOWN).session or blobs[0]].add(blobs)
            elif session:
                copies.setdefault(session, set())
        return [_longest(session, sorted(each), sizes, commits) for session, each in copies.items()]

    def transcript(self, published: Published) -> Transcript:
        location, name = f"entire:{'+'.join(published.blobs)}", f"{published.session}.jsonl"
        return Transcript(location, name, published.size, published.committed, partial(self._open, published))

    def _open(self, published: Published) -> io.BytesIO:
        if published.size > _LARGEST:
            raise OSError(f"it is larger than {_LARGEST // MIB} MiB")
        try:
            return io.BytesIO(b"\n".join(self._git.ask("cat-file", "blob", blob) for blob in published.blobs))
        except GitError as error:
            raise OSError(str(error)) from None

    def _ask(self, *arguments: str, lines: list[str]) -> list[str]:
        answer = self._git.ask(*arguments, stdin="".join(f"{line}\n" for line in lines).encode())
        return answer.decode(errors="replace").split("\n")

    def _folders(self) -> dict[tuple[str, str], dict[str, str]]:
        """By tree and folder, the blob of each file of a copy. A subagent's name stands for its folder."""
        empty, tree = self._git.empty_tree(), ""
        folders: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        pairs = [f"{empty} {each}" for each in sorted(set(self._trees.values()))]
        for line in self._ask("diff-tree", "--stdin", "-r", "--no-renames", "--no-abbrev", lines=pairs):
            change, _, path = line.partition("\t")
            if not line.startswith(":"):
                tree = line
            elif file := _FILE.fullmatch(f"/{path}") or _SUBAGENTS_FILE.fullmatch(f"/{path}"):
                folders[tree, file[1]][file[2]] = change.split()[3]
        return folders

    def _commits(self) -> dict[str, "_Commit"]:
        """The first to hold each blob."""
        form = "--format=%x00%aN%x00%ct%x00%(trailers:key=Entire-Session,valueonly,separator=%x20)"
        options = (
            "--raw",
            "--root",
            "--no-renames",
            "--no-abbrev",
            "--no-show-signature",
            "--no-color",
            "--stdin",
        )
        commits, commit = {}, _UNKNOWN
        for line in self._ask("log", form, *options, lines=list(self._trees)):
            if line.count("\0") == 3:
                _, author, time, session = line.split("\0")
                commit = _Commit(author, int(time or 0), session)
            elif line.startswith(":"):
                commits[line.split()[3]] = commit
        return commits

    def _sizes(self, blobs: set[str]) -> dict[str, int]:
        """Of those that are here."""
        listed = self._ask(
            "rev-list", "--objects", "--missing=print", "--no-walk", "--stdin", lines=list(self._trees)
        )
        present = sorted(blobs - {line[1:] for line in listed if line.startswith("?")})
        answers = map(str.split, self._ask("cat-file", "--batch-check", "--buffer", lines=present))
        return {words[0]: int(words[2]) for words in answers if words[1:2] == ["blob"]}

    def _sessions(self, notes: list[str], sizes: dict[str, int]) -> dict[str, str]:
        batch = self._git.ask(
            "cat-file", "--batch", "--buffer", stdin="".join(f"{n}\n" for n in notes).encode()
        )
        sessions, at = {}, 0
        for blob in notes:
            start = batch.index(b"\n", at) + 1
            at = start + sizes[blob] + 1
            try:
                sessions[blob] = re.sub(r"[^\w.-]", "", json.loads(batch[start:at])["session_id"])[:100]
            except (ValueError, TypeError, KeyError, RecursionError):
                continue
        return sessions


@dataclass(frozen=True)
class _Commit:
    author: str
    time: int
    session: str


_UNKNOWN = _Commit("", 0, "")


def _longest(
    session: str, copies: list[tuple[str, ...]], sizes: dict[str, int], commits: dict[str, _Commit]
) -> Published:
    present = {copy: sum(sizes[blob] for blob in copy) for copy in copies if all(b in sizes for b in copy)}
    longest = max(present, key=present.__getitem__, default=())
    made = sorted((commits.get(copy[0], _UNKNOWN) for copy in copies), key=lambda commit: commit.time)
    # Entire commits in its own name when it moves checkpoints to a new format.
    people = [commit.author for commit in made if commit.author and commit.author.split()[0] != "Entire"]
    person = people[0] if people else ""
    committed = made[-1].time if made else 0
    return Published(
        session, list(longest), present.get(longest, 0), person, committed, len(copies) - len(present)
    )
