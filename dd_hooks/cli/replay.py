"""`replay`: what the store, or a draft, would have done in past conversations."""

import gc
from dataclasses import asdict

import click

from dd_hooks.cli.activity import echo_counts
from dd_hooks.cli.common import current_store, echo, echo_json, json_option, warn, with_progress
from dd_hooks.cli.editor import read_fields
from dd_hooks.cli.sources import open_history, source_options, transcripts_argument
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import counted, one_line
from dd_hooks.history.sources import Sources
from dd_hooks.memory.indexing import index_of
from dd_hooks.memory.store import short_id
from dd_hooks.simulate import replay as replaying


@click.command()
@transcripts_argument
@source_options
@click.option("--memory", "--candidate", help="Try only this memory, whatever its status.")
@click.option(
    "--draft",
    metavar="FILE",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Try only this draft, in the format that `add` takes (- for stdin). It is not stored.",
)
@json_option
def replay(sources: Sources, memory: str | None, draft: str | None, as_json: bool) -> None:
    """List what would have fired in past conversations; by default, this project's."""
    if memory and draft:
        raise Invalid("give --memory or --draft, not both.")
    gc.set_threshold(100_000)  # or a fifth of the time goes in looking through objects that are still in use
    store = current_store()
    if memory or draft:
        tried = replaying.drafted(store, read_fields(draft)) if draft else store.get(memory or "")
        index, titles = index_of([tried], store.config.settings()), {tried.memory.id: tried.memory.title}
        if replaying.looks_for_credentials(tried):
            warn("its check looks for credentials, which history hides, so it may have been broken unseen.")
    else:
        index, titles = store.index(), {summary["id"]: summary["title"] for summary in store.summaries()}
    with open_history(store.project, sources) as history:
        result = replaying.replay(store.project, index, history, with_progress)
    counts = {memory_id: dict(row) for memory_id, row in result.counts.items()}
    if as_json:
        totals = {name: getattr(result, name) for name in ("sessions", "events", "skipped", "never_fired")}
        echo_json({**totals, "memories": counts, "hits": list(map(asdict, result.hits))})
        return
    for hit in result.hits:
        _echo_hit(hit)
    summary = f"{counted(result.events, 'event')} in {counted(result.sessions, 'session')}."
    echo(summary if counts else f"{summary} Nothing fires.")
    if counts:
        echo_counts(counts, titles, ("delivered", "early", "reported", "paused", "watched"))
    for memory_id in result.never_fired:
        echo(f"Never fired: {short_id(memory_id)} {one_line(titles[memory_id], 70)}")
    if result.has_refusals and len(titles) > 1:
        echo("A call that `deny` would refuse counts for no other rule. `--memory ID` tries one by itself.")
    if result.hits:
        echo("`dd-hooks history show REF` gives the events around a hit.")


def _echo_hit(hit: replaying.Hit) -> None:
    cause = "check" if hit.clause is None else f"triggers[{hit.clause}]{', early' if hit.early else ''}"
    echo(f"{one_line(hit.at[:16]):17}{hit.what:10}{short_id(hit.memory)} ({cause})  {hit.action}")
    matched = "" if hit.matched in hit.action else hit.matched
    notes = (hit.ref, one_line(hit.person, 60), "(it did not run)" if hit.refused else "", matched)
    echo(f"  {'  '.join(filter(None, notes))}")
