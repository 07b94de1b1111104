"""The options that say which conversations a command reads."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from dd_hooks.cli.common import echo, with_progress
from dd_hooks.engine.errors import Invalid
from dd_hooks.history.reading import History, read_history
from dd_hooks.history.showing import skipped_lines
from dd_hooks.history.sources import Sources
from dd_hooks.state.project import Project

_PATH = click.Path(exists=True, path_type=Path)
NO_HISTORY = "there is no transcript to read. Name a .jsonl file, or a folder that has some, with --from."
transcripts_argument = click.argument("transcripts", metavar="[TRANSCRIPT|FOLDER]...", nargs=-1, type=_PATH)


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `sources`. The paths of a `transcripts_argument` join those of --from."""

    @click.option("--from", "given", multiple=True, type=_PATH, help="Read only this transcript or folder.")
    @click.option("--mine", is_flag=True, help="Leave out what teammates have published with Entire.")
    @click.option(
        "--since", default="", metavar="DATE", help="Leave out what is older: 2026-03-01, 30d or 6w."
    )
    @functools.wraps(command)
    def with_sources(
        *arguments: Any, given: tuple[Path, ...], mine: bool, since: str, **options: Any
    ) -> None:
        sources = Sources((*options.pop("transcripts", ()), *given), mine, since)
        sources.earliest()  # so that a mistake shows before any work
        command(*arguments, sources=sources, **options)

    return with_sources


def open_history(project: Project, sources: Sources, *, may_be_empty: bool = False) -> History:
    """With progress, and with what was skipped said on standard error."""
    history = read_history(project, sources, os.environ, with_progress)
    for line in skipped_lines(history.skipped):
        echo(line, err=True)
    if not (history.conversations or may_be_empty):
        history.close()
        raise Invalid(f"there is no conversation since {sources.since}." if sources.since else NO_HISTORY)
    return history
