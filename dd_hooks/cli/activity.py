"""`log`: what the hook did, and what came of it."""

from datetime import datetime

import click

from dd_hooks.cli.common import current_store, echo, echo_json, json_option
from dd_hooks.engine.text import one_line
from dd_hooks.memory.store import short_id
from dd_hooks.state.log import OUTCOMES, entries, usage

Counts = dict[str, dict[str, int]]


def echo_counts(counts: Counts, titles: dict[str, str], columns: tuple[str, ...]) -> None:
    echo("".join(f"{column:>11}" for column in columns) + "  memory", bold=True)
    for memory_id, row in sorted(counts.items(), key=lambda item: -item[1].get("delivered", 0)):
        name = f"{short_id(memory_id)} {one_line(titles.get(memory_id, '(removed)'), 70)}"
        echo("".join(f"{row.get(column, 0):11,}" for column in columns) + f"  {name}")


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
        notes.append(entry.get("corrects") and "not heeded after all")
        when = datetime.fromtimestamp(entry["at"])
        line = f"{when:%Y-%m-%d %H:%M:%S}  {entry['what']:11}{one_line(str(what), 120)}"
        echo(f"{line} ({', '.join(filter(None, notes))})".removesuffix(" ()"))
    if counts:
        echo()
        echo_counts(counts, titles, ("delivered", "reported", "paused", "watched", *OUTCOMES, "characters"))
    elif not recent:
        echo("Nothing has been delivered on this machine yet. `dd-hooks doctor` tests the hooks.")
