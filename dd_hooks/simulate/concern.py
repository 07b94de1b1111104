"""Telling, without parsing it again, that a recorded call cannot concern an index."""

from dd_hooks.engine.keys import COMMAND_CHECKS, SUBJECT_CHECKS, TOUCH_CHECKS
from dd_hooks.history.rows import Row
from dd_hooks.state.index import Index

_BY_WORDS = ("run:commands", COMMAND_CHECKS)


class Concern:
    """Only a call that names no file to change, and moves no commit, can be of no concern."""

    def __init__(self, index: Index) -> None:
        tables = [name for name in index.header["tables"] if name not in _BY_WORDS]
        events = {name.partition(":")[0] for name in tables}
        if index.header["settings"]["early"] and not events.isdisjoint(("edit", "write")):
            events.add("read")
        self._words = [word.lower() for name in _BY_WORDS for word in index.table(name)]
        self._any_run = not events.isdisjoint(("run", "output"))
        self._any_look = TOUCH_CHECKS in tables or not events.isdisjoint(("read", "search"))
        self._any_call = any(":" in subject for subject in index.table(SUBJECT_CHECKS))

    def may_include(self, row: Row) -> bool:
        if row.reach == "far" or self._any_call or (self._any_look and row.reach == "looks"):
            return True
        return bool(row.words) and (self._any_run or any(word in row.words for word in self._words))
