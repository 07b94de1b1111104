"""The commands that change a memory's status."""

import os
import re
from collections.abc import Callable
from functools import partial

import click

from dd_hooks.cli.aftermath import follow_up
from dd_hooks.cli.common import actor, current_store, echo, json_option, with_progress
from dd_hooks.cli.outcomes import echo_outcome
from dd_hooks.engine.errors import Invalid
from dd_hooks.learn.edits import EDIT_PREFIX, InstructionEdits
from dd_hooks.memory.excuses import with_excuse, without_excuse
from dd_hooks.memory.format.schema import IN_PLAY, LIVE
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
            raise Invalid(*error.within(f'"{loaded.memory.title}"').problems, remedy) from None

    _decide(
        "Accepted, only to watch," if watch else "Accepted", memory, ("candidate", "contested"), as_json, act
    )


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
@click.option("--at", "ref", metavar="REF", help="Excuse only this breach, and leave the status alone.")
@json_option
def dispute(memory: str, reason: str, ref: str | None, as_json: bool) -> None:
    """Mark a live memory [DISPUTED] until someone settles that; or say that one breach of it was fine."""
    if ref is not None:
        _excuse(memory, ref, reason, as_json)
        return
    _decide("Disputed", memory, LIVE, as_json, lambda lifecycle, it: lifecycle.dispute(it, reason))


def _excuse(memory: str, ref: str, reason: str, as_json: bool) -> None:
    from dd_hooks.learn.excusing import excuse_for
    from dd_hooks.learn.moments import history_with

    store = current_store()
    rule = store.get(memory)
    with history_with(store.project, [ref], os.environ, with_progress) as history:
        excuse = excuse_for(store, history, rule, ref, reason, os.environ, with_progress)

    def act(lifecycle: Lifecycle, loaded: MemoryFile) -> Outcome:
        return lifecycle.annotate(loaded, with_excuse(loaded, excuse))

    _decide("Excused a breach of", rule.memory.id, IN_PLAY, as_json, act)
    if not as_json:
        echo(f"`dd-hooks restore {short_id(rule.memory.id)} --at {excuse.ref}` takes that back.")


def _take_back_excuse(ref: str, lifecycle: Lifecycle, loaded: MemoryFile) -> Outcome:
    return lifecycle.annotate(loaded, without_excuse(loaded, ref))


@click.command()
@memory_argument
@reason_option
@json_option
def archive(memory: str, reason: str, as_json: bool) -> None:
    """Stop delivering a memory. Its file stays."""
    _decide("Archived", memory, LIVE, as_json, lambda lifecycle, it: lifecycle.archive(it, reason))


@click.command()
@memory_argument
@click.option("--at", "ref", metavar="REF", help="Instead, take back the excuse of this breach.")
@json_option
def restore(memory: str, ref: str | None, as_json: bool) -> None:
    """Return an archived or superseded memory to the status that it had, or undo an edit from `learn`."""
    if ref is not None:
        _decide("Took back an excuse of", memory, IN_PLAY, as_json, partial(_take_back_excuse, ref))
        return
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
    """Give MEMORY the triggers, evidence, check and excuses of OTHERS, and archive them."""

    def act(lifecycle: Lifecycle, kept: MemoryFile) -> Outcome:
        return lifecycle.merge(
            kept, list({o.memory.id: o for o in map(lifecycle.get, others)}.values()), body
        )

    _decide("Merged into", memory, LIVE, as_json, act)
    if not (as_json or body):
        echo("It kept its own title and body. `dd-hooks edit` adds whatever else the others said.")
