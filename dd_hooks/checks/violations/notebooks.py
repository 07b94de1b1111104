"""A Jupyter notebook is judged by the code of its cells, not by the JSON that holds it."""

from __future__ import annotations

from dd_hooks.checks.files.change import ChangedFile, FileChange
from dd_hooks.engine.native import dumps, loads

_MOST_MISSES = 200  # each searches the rest of the file


def as_code(file: ChangedFile) -> ChangedFile:
    changes = [
        FileChange(
            code_of(each.before),
            code_of(each.after),
            each.kinds,
            [(code_of(old), code_of(new)) for old, new in each.from_git],
        )
        for each in file.changes
    ]
    return ChangedFile(file.path, changes, code_of(file.current))


def lines_in_file(text: str | None) -> list[int]:
    """For each line of the code, the line of the notebook that holds it."""
    numbers, at, number, whole = [], 0, 1, text or ""
    misses = 0
    for line, is_code in _lines(text) or []:
        start = dumps(line).partition("\\u")[0].removesuffix('"')  # other letters may or may not be escaped
        is_sought = bool(line.strip()) and misses < _MOST_MISSES
        found = whole.find(start, at) if is_sought else -1
        misses += is_sought and found < 0
        if found >= 0:
            number += whole.count("\n", at, found)
            at = found + 1
        if is_code:
            numbers.append(number)
    return numbers


def code_of(text: str | None) -> str | None:
    lines = _lines(text)
    return text if lines is None else "\n".join(line for line, is_code in lines if is_code)


def _lines(text: str | None) -> list[tuple[str, bool]] | None:
    """Each line of each cell, and whether it is code. None for what is not a notebook."""
    try:
        cells = loads(text or "")["cells"]
        return [
            (line, cell["cell_type"] == "code")
            for cell in cells
            for line in "".join(cell["source"]).splitlines()
        ]
    except (ValueError, KeyError, TypeError):
        return None
