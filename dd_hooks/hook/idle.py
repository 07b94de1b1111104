"""Knowing that the event after a command has nothing to do, without opening the project.

The event before the command leaves a note, with what that judgement rests on. The event after it checks
that all of it still holds. Without a note that holds, it takes the usual way.
"""

from __future__ import annotations

import os

from dd_hooks.engine.native import digest
from dd_hooks.state.files import stamp
from dd_hooks.state.folder import SEAL_SIZE, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import TypedDict

    from dd_hooks.hook.context import Context
    from dd_hooks.hosts.event import Event
    from dd_hooks.state.files import Stamp

    class Note(TypedDict):
        call: str
        stamps: dict[str, Stamp | None]  # those by which the index is fresh
        record: tuple[str, bytes]  # the file of the agent's record, and its seal
        minds_errors: bool  # an error in the output could be a lesson


_FOLDER = "idle-1"  # a change to what a note holds takes a new name
_SLOT_DIGITS = 2  # so few names that nothing need be pruned; calls that share one only lose the shortcut


def note_what_is_due(context: Context) -> None:
    """Before a command, once the agent's record is saved."""
    event, notes = context.event, context.project.home / _FOLDER
    call = _call_name(event)
    if not context.expects_idle_end or context.agent.failure or context.record.has_something_pending:
        notes.remove(call[:_SLOT_DIGITS])  # where a host gives no ids, the same command may have left one
        return
    root, record = context.project.root, context.agent.record_file
    note: Note = {
        "call": call,
        "stamps": {os.path.join(root, path): each for path, each in context.index.header["stamps"].items()},
        "record": (record, _seal_of(record)),
        "minds_errors": context.minds_errors,
    }
    try:
        notes.save(call[:_SLOT_DIGITS], note)
    except OSError:  # the event after the command takes the usual way
        pass


def has_nothing_to_do(event: Event, env: Mapping[str, str]) -> bool:
    """After a command."""
    notes, call = state_folder(env) / _FOLDER, _call_name(event)
    note: Note | None = notes.load(call[:_SLOT_DIGITS])
    if note is None or note["call"] != call:
        return False
    notes.remove(call[:_SLOT_DIGITS])
    record, seal = note["record"]
    is_as_noted = all(each is not None and each == stamp(path) for path, each in note["stamps"].items())
    return is_as_noted and _seal_of(record) == seal and not (note["minds_errors"] and _shows_an_error(event))


def _call_name(event: Event) -> str:
    return digest(event.session, event.agent, event.call.id)


def _seal_of(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(SEAL_SIZE)
    except OSError:
        return b""


def _shows_an_error(event: Event) -> bool:
    from dd_hooks.memory.repeats.errors import error_phrases

    return bool(error_phrases("\n".join(event.call.output)))
