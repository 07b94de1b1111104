"""`confirm`."""

import os

import click

from dd_hooks.cli.common import actor, current_store, echo, echo_json, json_option
from dd_hooks.cli.outcomes import echo_difference, named
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import one_line
from dd_hooks.health.evidence import doubtful_memories, stale_evidence
from dd_hooks.memory.lifecycle import changing
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store

_MOST_LINES = 80
_NONE = "No memory's evidence has changed."


@click.command()
@click.argument("memories", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Confirm every memory whose evidence has changed.")
@json_option
def confirm(memories: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Show how evidence has changed since it was recorded, or record that MEMORIES still hold."""
    store = current_store()
    if not (memories or everything):
        _show(store, as_json)
        return
    doubtful = []
    if everything:
        doubtful = [each.memory.id for group in doubtful_memories(store).values() for each in group]
    references = list(dict.fromkeys([*memories, *doubtful]))
    with changing(store, by=actor(), dry_run=True) as trial:  # so that one fault leaves them all as they were
        for loaded in map(trial.get, references):
            try:
                trial.rehash(loaded)
            except Invalid as error:
                raise error.within(loaded.path) from None
    with changing(store, by=actor()) as lifecycle:
        outcomes = [lifecycle.rehash(lifecycle.get(reference)) for reference in references]
    if as_json:
        echo_json({"confirmed": [each.memory.memory.id for each in outcomes if each.writes]})
        return
    lines = [f"{'Confirmed' if each.writes else 'Left unchanged'} {named(each.memory)}." for each in outcomes]
    echo("\n".join(lines) or _NONE)


def _show(store: Store, as_json: bool) -> None:
    stale = stale_evidence(doubtful_memories(store), Repository(store.project, os.environ))
    if as_json:
        echo_json(
            [
                {
                    "path": each.path,
                    "memories": [one.memory.id for one in each.memories],
                    "difference": each.difference,
                }
                for each in stale
            ]
        )
        return
    for each in stale:
        echo(f"{one_line(each.path)} has changed. It is evidence for:", bold=True)
        echo("\n".join(f"  {named(loaded)}" for loaded in each.memories))
        if each.difference is None:
            echo("The recorded version is in none of its recent commits, so the change cannot be shown.")
        else:
            echo_difference(each.difference[:_MOST_LINES])
            if len(each.difference) > _MOST_LINES:
                echo(f"And {len(each.difference) - _MOST_LINES:,} more lines, which --json gives.")
        echo()
    echo("If they still hold, run `dd-hooks confirm --all`, or name those that do." if stale else _NONE)
