"""What history lacks, and why, so that its figures are known to be partial."""

from collections.abc import Iterator

from dd_hooks.engine.text import counted
from dd_hooks.history.cache import CachedTranscript
from dd_hooks.history.gathering import FoundTranscript
from dd_hooks.history.records import Skipped


def left_out_of(found: FoundTranscript, kept: CachedTranscript) -> Iterator[Skipped]:
    name = found.transcript.name
    if kept.skipped_lines:
        yield Skipped(
            f"{counted(kept.skipped_lines, 'line')} of {name}", "cut short or huge", kept.skipped_lines
        )
    if kept.unplaced_edits:
        yield Skipped(f"{counted(kept.unplaced_edits, 'edit')} in {name}", "Entire has redacted the path")
    if found.source == "published" and not kept.rows:
        yield Skipped(f"{name} in Entire's checkpoints", "no prompt, reply or call could be read in it")
