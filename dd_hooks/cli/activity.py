"""`log` and `replay`: what the hook did, and what it would have done."""

from datetime import datetime
from pathlib import Path

import click

from dd_hooks.cli.common import current_store, echo, echo_json, json_option
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import counted, one_line
from dd_hooks.hosts import host_named
from dd_hooks.insight import replay as replaying
from dd_hooks.memory.indexing import index_of
from dd_hooks.memory.store import short_id
from dd_hooks.state.log import entries, usage

Counts = dict[str, dict[str, int]]


def _echo_counts(counts: Counts, titles: dict[str, str], columns: tuple[str, ...]) -> None:
    echo("".join(f"{column:>12}" for column in columns) + "  memory", bold=True)
    for memory_id, row in sorted(counts.items(), key=lambda item: -item[1].get("delivered", 0)):
        name = f"{short_id(memory_id)} {one_line(titles.get(memory_id, '(removed)'), 70)}"
        echo("".join(f"{row.get(column, 0):12,}" for column in columns) + f"  {name}")


@click.command()
@click.argument("memory", required=False)
@click.option(
    "--limit", "-n", default=20, show_default=True, type=click.IntRange(0), help="How many recent entries."
)
@json_option
def log(memory: str | None, limit: int, as_json: bool) -> None:
    """Show what was delivered, paused and reported on this machine, and the context that it cost."""
    store = current_store()
    wanted = store.get(memory).memory.id if memory else None
    recent = [
        e
        for e in entries(store.project.shared_state)
        if e["what"] != "session" and wanted in (None, e.get("memory"))
    ]
    recent = recent[max(0, len(recent) - limit) :]
    totals = usage(store.project.shared_state)
    counts = {
        key: {**used["counts"], "characters": used["characters"]}
        for key, used in totals["memories"].items()
        if wanted in (None, key)
    }
    if as_json:
        echo_json({"entries": recent, "memories": counts, "sessions": len(totals["sessions"])})
        return
    titles = {summary["id"]: summary["title"] for summary in store.summaries()}
    for entry in recent:
        what = titles.get(entry.get("memory", "")) or entry.get("memory") or entry.get("detail", "")
        notes = [entry.get("path"), entry.get("characters") and f"{entry['characters']} characters"]
        when = datetime.fromtimestamp(entry["at"])
        line = f"{when:%Y-%m-%d %H:%M:%S}  {entry['what']:10}{one_line(str(what), 120)}"
        echo(f"{line} ({', '.join(filter(None, notes))})".removesuffix(" ()"))
    if counts:
        echo()
        _echo_counts(counts, titles, ("delivered", "reported", "paused", "characters"))
    elif not recent:
        echo("Nothing has been delivered on this machine yet. `dd-hooks doctor` tests the hooks.")


@click.command()
@click.argument("transcripts", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--memory", "--candidate", help="Try only this memory, whatever its status.")
@json_option
def replay(transcripts: tuple[Path, ...], memory: str | None, as_json: bool) -> None:
    """Count what would have fired in past Claude Code sessions; by default, this project's."""
    store = current_store()
    host = host_named("claude")
    reader = host.transcripts()
    paths = list(transcripts) or (reader.of_project(store.root) if reader else [])
    if not (reader and paths):
        raise Invalid("Claude Code has no transcript of this project. Name a .jsonl file.")
    result = replaying.replay(
        store.project,
        index_of([store.get(memory)], store.config.settings()) if memory else store.index(),
        host,
        reader,
        paths,
    )
    counts = {memory_id: dict(row) for memory_id, row in result.counts.items()}
    if as_json:
        echo_json({"sessions": result.sessions, "events": result.events, "memories": counts})
        return
    echo(
        f"{counted(result.events, 'event')} in {counted(result.sessions, 'session')}."
        + (" Nothing fires." if not counts else "")
    )
    if counts:
        _echo_counts(
            counts,
            {s["id"]: s["title"] for s in store.summaries()},
            ("delivered", "early", "reported", "paused"),
        )
