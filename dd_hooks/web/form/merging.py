"""Comparing versions of a field, and joining two people's changes to it."""

from typing import Any

from dd_hooks.checks.forms.definitions import named_by

_BOXES = ("on", "skip")  # they come back in the page's order, whatever the file's was


def says_the_same(one: Any, other: Any) -> bool:
    """Apart from what is empty, the order of tick boxes, and one entry written without its list."""
    return bool(_essence(one) == _essence(other))


def _essence(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _essence(item, name) for name, item in value.items() if item not in (None, "", [])}
    if not isinstance(value, list):
        return value
    entries = [_essence(each) for each in value]
    if len(entries) == 1:
        return entries[0]
    return (sorted(entries, key=str) if key in _BOXES else entries) or None


def spelt_like(written: Any, value: Any, key: str = "") -> Any:
    """`value`, with the order of keys and the spelling that the file has wherever it says the same."""
    if _essence(written, key) == _essence(value, key):
        return written
    if isinstance(written, dict) and isinstance(value, dict):
        kept = [name for name in written if name in value or written[name] in (None, "", [])]
        return {name: spelt_like(written.get(name), value.get(name), name) for name in (*kept, *value)}
    if _are_tables(written) and _are_tables(value):
        gone = [old for old in written if not any(says_the_same(old, new) for new in value)]
        spelt = []
        for new in value:
            same = [old for old in written if says_the_same(old, new)]
            spelt.append(same[0] if same else spelt_like(gone.pop(0) if gone else None, new))
        return spelt
    return value


def merged(base: Any, mine: Any, theirs: Any, *, mine_wins: bool) -> Any:
    """Both sets of changes. `mine_wins` decides where both changed the same thing."""
    if says_the_same(base, mine):
        return theirs
    if says_the_same(base, theirs) or says_the_same(mine, theirs):
        return mine
    versions = (base, mine, theirs)
    if all(isinstance(each, dict) for each in versions) and named_by(mine) == named_by(theirs):
        joined = {
            key: merged(base.get(key), mine.get(key), theirs.get(key), mine_wins=mine_wins)
            for key in (*theirs, *mine)
        }
        return {key: value for key, value in joined.items() if value is not None}
    if all(isinstance(each, list) for each in (base or [], mine, theirs)):
        removed = [each for each in base or [] if each not in mine]
        if all(each in theirs for each in removed):
            return _with_entries(theirs, removed, [each for each in mine if each not in (base or [])])
        if all(map(_are_tables, versions)) and len(base) == len(mine) == len(theirs):
            return [merged(*each, mine_wins=mine_wins) for each in zip(*versions, strict=True)]
    return mine if mine_wins else theirs


def _with_entries(entries: list[Any], removed: list[Any], added: list[Any]) -> list[Any]:
    """One that is added takes the place of one that is removed."""
    waiting, result = [each for each in added if each not in entries], []
    for entry in entries:
        if entry not in removed:
            result.append(entry)
        elif waiting:
            result.append(waiting.pop(0))
    return result + waiting


def _are_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)
