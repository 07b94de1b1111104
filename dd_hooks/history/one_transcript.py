"""From one transcript to what the cache keeps of it. Any process can do that."""

from datetime import UTC, datetime
from typing import NamedTuple

from dd_hooks.history.cache import CachedTranscript
from dd_hooks.history.parsing import Parser, guessed_root, heading_of
from dd_hooks.history.rows import Row, rows_of
from dd_hooks.history.sources import in_utc
from dd_hooks.hosts.protocol import Transcript
from dd_hooks.state.project import Project

UNKNOWN_FORMAT = "it is no transcript of Claude Code, Codex, Gemini CLI, Copilot CLI, OpenCode or Cursor"
_BYTES_A_ROW = 250  # besides its texts


class ReadRequest(NamedTuple):
    key: str
    stamp: str
    transcript: Transcript
    root: str  # where the project lay when it was made; empty if that has to be guessed


class Unread(NamedTuple):
    key: str
    why: str


def read_transcript(project: Project, request: ReadRequest) -> tuple[CachedTranscript, list[Row]] | Unread:
    try:
        return _read(project, request)
    except OSError as error:
        return Unread(request.key, error.strerror or str(error))
    except RecursionError:
        return Unread(request.key, "it is nested too deeply")


def _read(project: Project, request: ReadRequest) -> tuple[CachedTranscript, list[Row]] | Unread:
    transcript = request.transcript
    known = heading_of(transcript)
    if known is None:
        return Unread(request.key, UNKNOWN_FORMAT)
    host, heading = known
    if not heading.conversation:  # Entire names a copy after its conversation
        heading.conversation = (
            transcript.location if transcript.file else transcript.name.removesuffix(".jsonl")
        )
    root = request.root or guessed_root(project, transcript, host, heading)
    parser = Parser(transcript, root, project.root)
    rows = list(rows_of(parser.entries(host, heading), heading, project))
    if not any(row.at for row in rows):  # as in Cursor's older transcripts
        changed = in_utc(datetime.fromtimestamp(transcript.changed, UTC).isoformat())
        rows = [row._replace(at=changed, ended=changed) for row in rows]
    cached = CachedTranscript(
        location=request.key,
        stamp=request.stamp,
        file=str(transcript.file or ""),
        host=host,
        conversation=heading.conversation.encode(errors="replace").decode(),
        agent=heading.agent,
        root=root,
        opening=rows[0].ref if rows else "",
        first=next((row.at for row in rows if row.at), ""),
        last=rows[-1].ended if rows else "",
        rows=len(rows),
        size=sum(map(_size_of, rows)),
        skipped_lines=parser.skipped,
        unplaced_edits=parser.unplaced_edits,
    )
    return cached, rows


def _size_of(row: Row) -> int:
    return _BYTES_A_ROW + sum(map(len, (row.text, row.output, row.words, row.details, row.original or "")))
