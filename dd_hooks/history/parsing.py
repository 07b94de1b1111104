"""From a transcript's bytes to its host's entries, as if it had been made in this checkout."""

import json
import os
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice

from dd_hooks.history.worktrees import CLAUDES_WORKTREE
from dd_hooks.hosts import HOSTS, host_named
from dd_hooks.hosts.entries import Entry
from dd_hooks.hosts.protocol import Fields, Heading, Transcript, Transcripts
from dd_hooks.state.files import MIB
from dd_hooks.state.project import Project, relative_to

LONGEST_LINE = 4 * MIB
LARGEST_TRANSCRIPT = 1024 * MIB
_LINES_FOR_A_HEADING = 200


def readers() -> dict[str, Transcripts]:
    return {name: host_named(name).transcripts() for name in HOSTS}


def heading_of(transcript: Transcript) -> tuple[str, Heading] | None:
    """With its host. None if no host knows it."""
    known = readers()
    with closing(_lines(transcript)) as lines:
        for line in map(_parsed, islice(lines, _LINES_FOR_A_HEADING)):
            for host, reader in known.items():
                if line and (heading := reader.heading(line, transcript.file)):
                    return host, heading
    return None


def likely_root(project: Project, cwd: str) -> str:
    """Where the project was, for one that may have been made on another machine."""
    if worktree := CLAUDES_WORKTREE.match(cwd):  # they lie inside, and are soon removed
        return os.path.normpath(os.path.join(worktree[0], project.prefix))
    if relative_to(project.root, cwd) is not None:
        return project.root
    above, name, below = f"{cwd}/".rpartition(f"/{os.path.basename(project.root)}/")
    if name and os.path.isdir(os.path.join(project.root, below.replace("\0", ""))):
        return above + name.removesuffix("/")
    return os.path.normpath(os.path.join(cwd, project.prefix)) if project.prefix else cwd


class Parser:
    def __init__(self, transcript: Transcript, theirs: str, ours: str) -> None:
        """`theirs` is where the project was when it was made."""
        self._transcript, self._theirs, self._ours = transcript, theirs, ours
        self.skipped = 0  # lines that are cut short or huge

    def entries(self, host: str, heading: Heading) -> Iterator[Entry]:
        heading.cwd = os.path.normpath(os.path.join(self._ours, relative_to(self._theirs, heading.cwd) or ""))
        return readers()[host].entries(self._fields(), heading)

    def _fields(self) -> Iterator[Fields]:
        theirs, ours = (
            json.dumps(each, ensure_ascii=False)[1:-1].encode(errors="replace")
            for each in (self._theirs, self._ours)
        )
        whole_name = re.compile(re.escape(theirs) + rb"(?![\w-])")
        is_elsewhere = theirs != ours and len(theirs) > 1
        for line in _lines(self._transcript):
            fields = _parsed(whole_name.sub(lambda _: ours, line) if is_elsewhere else line)
            if fields is not None:
                yield fields
            elif line.strip():
                self.skipped += 1


def _lines(transcript: Transcript) -> Generator[bytes, None, None]:
    """Of a huge line, only a start that cannot be parsed."""
    with transcript.open() as file:
        total = 0
        while line := file.readline(LONGEST_LINE):
            rest = line
            total += len(rest)
            while len(rest) == LONGEST_LINE and not rest.endswith(b"\n") and total <= LARGEST_TRANSCRIPT:
                line, rest = b"{", file.readline(LONGEST_LINE)
                total += len(rest)
            if max(total, transcript.size) > LARGEST_TRANSCRIPT:
                raise OSError(f"it is larger than {LARGEST_TRANSCRIPT // MIB:,} MiB")
            yield line


def _parsed(line: bytes) -> Fields | None:
    try:
        fields = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None
