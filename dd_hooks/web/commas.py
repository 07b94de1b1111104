"""Entries of a list that are probably several, typed on one line."""

import re
from collections.abc import Iterator

from dd_hooks.checks.forms.definitions import KEYS
from dd_hooks.health.diagnostic import Diagnostic
from dd_hooks.memory.loading import MemoryFile

_ENCLOSED = re.compile(r"""'[^']*'|"[^"]*"|\{[^}]*\}|\[[^\]]*\]""")
# After a flag, a comma with no space is part of a value, as in `--features a,b`.
_BETWEEN_ENTRIES = re.compile(r"^(?:(?!\s-).)*,\s*[^\s-]|(?<!\s-\w),\s+[^\s-]")


def comma_warnings(loaded: MemoryFile, known: list[Diagnostic]) -> list[Diagnostic]:
    """Apart from entries that have a warning already."""
    named = {(each.field, each.value) for each in known}
    remedy = "if you mean several, put each on a line of its own"
    return [
        Diagnostic.about(loaded, "comma", field, entry, f"{entry!r} is one entry, comma and all", remedy)
        for field, entry in _entries(loaded)
        if _BETWEEN_ENTRIES.search(_ENCLOSED.sub("_", entry)) and (field, entry) not in named
    ]


def _entries(loaded: MemoryFile) -> Iterator[tuple[str, str]]:
    for number, clause in enumerate(loaded.memory.triggers):
        lists = clause.model_dump(by_alias=True, exclude={"on", *(clause.model_extra or ())})
        for name, entries in lists.items():
            yield from ((f"triggers[{number}].{name}", entry) for entry in entries)
    given = loaded.memory.check.given if loaded.memory.check else {}
    for name, key in KEYS.items():
        if key.is_list:
            yield from ((f"check.{name}", key.as_text(entry)) for entry in given.get(name, ()))
