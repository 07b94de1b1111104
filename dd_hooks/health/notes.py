"""Memories that this machine's log shows to be unwelcome. These are notes, and no faults."""

import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from dd_hooks.checks.definitions import definitions_of
from dd_hooks.health.diagnostic import Diagnostic
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store, short_id
from dd_hooks.state.log import entries

_FEWEST_OUTCOMES, _FEWEST_CONVERSATIONS = 3, 5
Entry = dict[str, Any]


def usage_notes(store: Store, live: list[MemoryFile]) -> Iterator[Diagnostic]:
    """Only what has happened since a memory's file last changed counts."""
    logged = entries(store.project.shared_state)
    by_memory: dict[str, list[Entry]] = defaultdict(list)
    for entry in logged:
        by_memory[entry.get("memory", "")].append(entry)
    last_seen = {entry.get("session"): entry["at"] for entry in logged}
    for loaded in live:
        if own := by_memory.get(loaded.memory.id):
            since = os.path.getmtime(os.path.join(store.root, loaded.path))
            recent = [entry for entry in own if entry["at"] > since]
            yield from _of_check(loaded, recent)
            yield from _of_triggers(loaded, recent, sum(at > since for at in last_seen.values()))


def _of_check(loaded: MemoryFile, recent: list[Entry]) -> Iterator[Diagnostic]:
    counts = Counter(entry["what"] for entry in recent)
    for bad, good, code, what in (
        ("overridden", ("heeded",), "mostly_overridden", "pauses were overridden"),
        ("unfixed", ("fixed", "waived"), "mostly_unfixed", "reports were left unfixed"),
    ):
        total = counts[bad] + sum(counts[each] for each in good)
        if total >= _FEWEST_OUTCOMES and counts[bad] > total / 2:
            paths = [entry["path"] for entry in recent if entry["what"] == bad and "path" in entry]
            problem = f"{counts[bad]} of {total} {what}"
            yield Diagnostic.about(loaded, code, "check", "", problem, _narrower_check(loaded, paths), "note")


def _narrower_check(loaded: MemoryFile, paths: list[str]) -> str:
    check = loaded.memory.check
    if paths:
        ((folder, _),) = Counter(posixpath.dirname(path) for path in paths).most_common(1)
        return (
            f"narrow it: if it does not hold there, add {f'{folder}/*' if folder else paths[0]} to not_paths"
        )
    return definitions_of(check.given)[0].narrowing if check else "narrow it"


def _of_triggers(loaded: MemoryFile, recent: list[Entry], conversations: int) -> Iterator[Diagnostic]:
    fired = [entry for entry in recent if entry["what"] == "delivered" and "clause" in entry]
    reached = len({entry.get("session") for entry in fired})
    if conversations < _FEWEST_CONVERSATIONS or reached <= conversations / 2:
        return
    (((number, event), _),) = Counter((entry["clause"], entry["on"]) for entry in fired).most_common(1)
    narrower = {
        "read": "fire it on edit, with the symbols that it is about",
        "prompt": "use a longer phrase, or fire it on the command or file concerned",
        "run": "add the flag or the paths that it is about",
    }.get(event, "add the symbols that it is about, or name fewer paths")
    problem = f"fired in {reached} of {conversations} conversations, mostly on {event}"
    remedy = f"narrow it: {narrower}. `dd-hooks replay --memory {short_id(loaded.memory.id)}` lists the hits"
    yield Diagnostic.about(loaded, "fires_often", f"triggers[{number}]", event, problem, remedy, "note")
