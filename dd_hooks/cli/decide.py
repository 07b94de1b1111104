"""The commands that change a memory's status."""

import re
from collections.abc import Callable

import click

from dd_hooks.cli.aftermath import follow_up
from dd_hooks.cli.common import actor, current_store, echo, json_option
from dd_hooks.cli.outcomes import echo_outcome
from dd_hooks.engine.errors import Invalid
from dd_hooks.learn.edits import EDIT_PREFIX, InstructionEdits
from dd_hooks.memory.format.schema import LIVE
from dd_hooks.memory.journal import Outcome
from dd_hooks.memory.lifecycle import Lifecycle, changing
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import short_id

memory_argument = click.argument("memory")
reason_option = click.option("--reason", default="", help="Kept in the file.")


def _decide(
    verb: str,
    reference: str,
    prefer: tuple[str, ...],
    as_json: bool,
    act: Callable[[Lifecycle, MemoryFile], Outcome],
) -> None:
    store = current_store()
    with changing(store, by=actor()) as lifecycle:
        outcome = lifecycle.atomically(lambda it: act(it, it.get(reference, prefer)))
    echo_outcome(verb, outcome, as_json)
    follow_up(store, outcome)


@click.command()
@memory_argument
@click.option("--watch", is_flag=True, help="Only count what its check finds, and tell the agent nothing.")
@json_option
def accept(memory: str, watch: bool, as_json: bool) -> None:
    """Make a candidate live, settle a dispute in the memory's favour, or apply an edit from `learn`."""
    store = current_store()
    if edit := InstructionEdits(store.project).find(memory):
        from dd_hooks.cli.learned import apply_edit

        apply_edit(store, edit, as_json)
        return

    def act(lifecycle: Lifecycle, loaded: MemoryFile) -> Outcome:
        if watch and not loaded.fields.get("check"):
            raise Invalid(f'"{loaded.memory.title}" has no check to watch; accept it without --watch.')
        try:
            return lifecycle.accept_as_watch(loaded) if watch else lifecycle.accept(loaded)
        except Invalid as error:
            if loaded.memory.status != "candidate":
                raise
            flag = " --not-derivable ..." if not loaded.memory.not_derivable.strip() else ""
            remedy = (
                f"it is still a candidate; mend it with `dd-hooks edit {short_id(loaded.memory.id)}{flag}`"
            )
            raise Invalid(*error.within(loaded.path).problems, remedy) from None

    _decide("Accepted", memory, ("candidate", "contested"), as_json, act)


@click.command()
@memory_argument
@reason_option
@json_option
def reject(memory: str, reason: str, as_json: bool) -> None:
    """Turn a candidate down. Its file stays, archived."""
    store = current_store()
    if edit := InstructionEdits(store.project).find(memory):
        from dd_hooks.cli.learned import reject_edit

        reject_edit(store, edit, as_json)
        return
    _decide("Rejected", memory, ("candidate",), as_json, lambda lifecycle, it: lifecycle.reject(it, reason))


@click.command()
@memory_argument
@click.option("--reason", required=True, help="What is wrong with it.")
@json_option
def dispute(memory: str, reason: str, as_json: bool) -> None:
    """Mark a live memory [DISPUTED] until someone accepts, revises or archives it."""
    _decide("Disputed", memory, LIVE, as_json, lambda lifecycle, it: lifecycle.dispute(it, reason))


@click.command()
@memory_argument
@reason_option
@json_option
def archive(memory: str, reason: str, as_json: bool) -> None:
    """Stop delivering a memory. Its file stays."""
    _decide("Archived", memory, LIVE, as_json, lambda lifecycle, it: lifecycle.archive(it, reason))


@click.command()
@memory_argument
@json_option
def restore(memory: str, as_json: bool) -> None:
    """Return an archived or superseded memory to the status that it had, or undo an edit from `learn`."""
    if re.fullmatch(rf"{EDIT_PREFIX}[0-9a-f]{{8}}", memory):
        from dd_hooks.cli.learned import restore_edit

        restore_edit(current_store(), memory, as_json)
        return
    _decide("Restored", memory, ("archived",), as_json, Lifecycle.restore)


@click.command()
@memory_argument
@click.argument("others", nargs=-1, required=True)
@click.option("--body", help="A new body for MEMORY. Otherwise it keeps its own.")
@json_option
def merge(memory: str, others: tuple[str, ...], body: str | None, as_json: bool) -> None:
    """Give MEMORY the triggers, evidence and check of OTHERS, and archive them."""

    def act(lifecycle: Lifecycle, kept: MemoryFile) -> Outcome:
        return lifecycle.merge(
            kept, list({o.memory.id: o for o in map(lifecycle.get, others)}.values()), body
        )

    _decide("Merged into", memory, LIVE, as_json, act)
    if not (as_json or body):
        echo("It kept its own title and body. `dd-hooks edit` adds whatever else the others said.")
