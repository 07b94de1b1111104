"""The commands that show memories."""

import click

from dd_hooks.cli.common import current_store, echo, echo_json, json_option, warn
from dd_hooks.cli.outcomes import as_json_object, echo_difference, echo_problems, echo_summaries, named
from dd_hooks.engine.text import LABELS, one_line
from dd_hooks.learn.edits import InstructionEdits
from dd_hooks.memory import recall as search
from dd_hooks.memory.format.schema import IN_PLAY, STATUSES, Memory
from dd_hooks.memory.format.toml_form import difference
from dd_hooks.memory.learned import learned_of
from dd_hooks.memory.showing import details, revised_by
from dd_hooks.memory.store import Store, short_id
from dd_hooks.memory.topics import on_topic_of
from dd_hooks.state.shapes import Summary

all_option = click.option("--all", "everything", is_flag=True, help="Memories of every status.")


def _echo_found(store: Store, found: list[Summary], as_json: bool, if_none: str) -> None:
    if as_json:
        echo_json([as_json_object(store.load(summary)) for summary in found])
    elif found:
        echo_summaries(found)
    else:
        echo(if_none)
    echo_problems(store)


@click.command("list")
@click.option("--status", "statuses", multiple=True, type=click.Choice(STATUSES), help="Only these.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(list(LABELS)), help="Only these.")
@all_option
@json_option
def list_memories(statuses: tuple[str, ...], kinds: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """List the live memories and the candidates."""
    store = current_store()
    wanted = statuses or (STATUSES if everything else IN_PLAY)
    found = [s for s in store.summaries() if s["status"] in wanted and s["kind"] in (kinds or LABELS)]
    found.sort(key=lambda summary: (summary["topic"], summary["updated"]))
    _echo_found(
        store, found, as_json, "No such memories. `dd-hooks learn` proposes some, and `add` writes one."
    )
    if "candidate" in wanted and not (kinds or as_json):
        edits = InstructionEdits(store.project)
        for edit in edits.waiting():
            echo(f"{edit.id}  an edit to {one_line(edit.file)}: {one_line(edit.why, 100)}")
        for problem in edits.problems:
            warn(problem)


@click.command()
@click.argument("memory")
@json_option
def show(memory: str, as_json: bool) -> None:
    """Show a memory in full, and a revision as a diff.

    Here and elsewhere, MEMORY is an id, the start of one, or a topic.
    """
    from dd_hooks.cli.learned import echo_moments, show_edit

    store = current_store()
    if edit := InstructionEdits(store.project).find(memory):
        show_edit(store, edit, as_json)
        return
    loaded = store.get(memory)
    if as_json:
        echo_json(as_json_object(loaded))
        return
    echo(details(store, loaded))
    if learned := learned_of(loaded.memory):
        echo_moments(store, learned.cites)
    if old := revised_by(store, loaded, store.summaries()):
        echo(f"\nAgainst {named(old)}:", bold=True)
        echo_difference(difference(old.fields, loaded.fields))
    if not loaded.memory.live:
        return
    for other in on_topic_of(loaded.summary(), store.summaries()):
        if other["status"] == "candidate":
            echo(f"\nA revision waits for review: dd-hooks show {short_id(other['id'])}", colour="yellow")


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", default=10, show_default=True, type=click.IntRange(1), help="At most so many.")
@all_option
@json_option
def recall(words: tuple[str, ...], limit: int, everything: bool, as_json: bool) -> None:
    """Search the live memories, best match first."""
    store = current_store()
    summaries = store.summaries() if everything else store.live()
    _echo_found(
        store, search.recall(summaries, " ".join(words))[:limit], as_json, "No memory has those words."
    )


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Accepted for uniformity: it is JSON anyway.")
def schema(as_json: bool) -> None:
    """Print the JSON Schema of a memory file."""
    echo_json({"$schema": "https://json-schema.org/draft/2020-12/schema", **Memory.model_json_schema()})
