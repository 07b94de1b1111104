"""A sandbox's history, read in this process."""

from dd_hooks.history.reading import read_history
from dd_hooks.history.sources import Sources


def history_of(box, *given):
    return read_history(box.store().project, Sources(tuple(box.root / path for path in given)), box.env)


def records(box, *given):
    with history_of(box, *given) as history:
        return [record for conversation in history.conversations for record in history.records(conversation)]
