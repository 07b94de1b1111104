"""`suggest` and `replay`: what past conversations teach, and what the store would have done in them."""

import os
from dataclasses import asdict
from pathlib import Path

import click

from dd_hooks.cli.activity import echo_counts
from dd_hooks.cli.common import current_store, echo, echo_json, json_option, with_progress
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import counted, one_line
from dd_hooks.history.conversations import find_conversations
from dd_hooks.memory.indexing import index_of
from dd_hooks.memory.store import short_id
from dd_hooks.simulate import replay as replaying
from dd_hooks.suggest import choosing as suggesting
from dd_hooks.suggest.wording import NO_LEADS, lead_lines

transcripts_argument = click.argument(
    "transcripts", metavar="[TRANSCRIPT|FOLDER]...", nargs=-1, type=click.Path(exists=True, path_type=Path)
)


def _skipped(count: int) -> str:
    return f" Skipped {counted(count, 'line')}: cut short, huge or unknown." if count else ""


@click.command()
@transcripts_argument
@click.option("--add", is_flag=True, help="Store the drafts as candidates, for you to review.")
@json_option
def suggest(transcripts: tuple[Path, ...], add: bool, as_json: bool) -> None:
    """Find memories worth having in past conversations, git's history and the files.

    By default it reads this project's Claude Code and Codex transcripts. It uses no model, and nothing leaves
    this machine.
    """
    store = current_store()
    conversations = find_conversations(store.project, list(transcripts), os.environ)
    echo(f"Reading {counted(len(conversations), 'conversation')}, git's history and the files.", err=True)
    leads = suggesting.suggest(store, with_progress(conversations, "Reading"), os.environ)
    if skipped := _skipped(sum(conversation.skipped for conversation in conversations)):
        echo(skipped.strip(), err=True)
    if add:
        suggesting.add_as_candidates(store, leads)
    if as_json:
        echo_json([lead.as_json() for lead in leads])
        return
    for number, lead in enumerate(leads, 1):
        heading, *lines = lead_lines(number, lead, suggesting.drafted(store, lead))
        echo(f"\n{heading}", bold=True)
        echo("\n".join(lines))
    if not leads:
        echo(NO_LEADS)
    elif add:
        echo(
            f"\nAdded {counted(len(leads), 'candidate')}. Decide in `dd-hooks "
            "ui`, or by `dd-hooks accept TOPIC`:"
        )
        echo("\n".join(f"  {lead.draft['topic']}" for lead in leads))
    else:
        echo(
            "\n`dd-hooks suggest --add` stores these as candidates, and "
            "`dd-hooks ui` lets you edit and accept them."
        )


@click.command()
@transcripts_argument
@click.option("--memory", "--candidate", help="Try only this memory, whatever its status.")
@json_option
def replay(transcripts: tuple[Path, ...], memory: str | None, as_json: bool) -> None:
    """List what would have fired in past Claude Code and Codex conversations; by default, this project's."""
    store = current_store()
    conversations = find_conversations(store.project, list(transcripts), os.environ)
    if not conversations:
        raise Invalid(
            "there is no transcript of this project. Name a .jsonl file, or a folder that has some."
        )
    index = index_of([store.get(memory)], store.config.settings()) if memory else store.index()
    result = replaying.replay(store.project, index, with_progress(conversations, "Replaying"))
    counts = {memory_id: dict(row) for memory_id, row in result.counts.items()}
    if as_json:
        totals = {name: getattr(result, name) for name in ("sessions", "events", "skipped", "never_fired")}
        echo_json({**totals, "memories": counts, "hits": list(map(asdict, result.hits))})
        return
    titles = {summary["id"]: summary["title"] for summary in store.summaries()}
    for hit in result.hits:
        cause = "check" if hit.clause is None else f"triggers[{hit.clause}]{', early' if hit.early else ''}"
        echo(f"{one_line(hit.at[:16]):17}{hit.what:10}{short_id(hit.memory)} ({cause})  {hit.action}")
    summary = (
        f"{counted(result.events, 'event')} in "
        f"{counted(result.sessions, 'session')}.{_skipped(result.skipped)}"
    )
    echo(summary if counts else f"{summary} Nothing fires.")
    if counts:
        echo_counts(counts, titles, ("delivered", "early", "reported", "paused", "watched"))
    for memory_id in result.never_fired:
        echo(f"Never fired: {short_id(memory_id)} {one_line(titles[memory_id], 70)}")
