"""JSON files as people save them, and as we write them."""

import json
import re
from typing import Any

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.text import has_conflict_markers

_DEEPEST = 50


def parse_object(content: bytes | str, *, ours: bool = True) -> dict[str, Any]:
    """Another program's file may hold whatever JSON allows."""
    try:
        value = json.loads(content, object_pairs_hook=_without_repeats)
    except UnicodeError:
        raise Invalid(Problem("is not UTF-8 text", "save it as UTF-8")) from None
    except json.JSONDecodeError as error:
        raise Invalid(_explain(error)) from None
    except (RecursionError, ValueError):
        raise Invalid(
            Problem("is nested too deeply or holds a number too long to read", "simplify it")
        ) from None
    if not isinstance(value, dict):
        raise Invalid("should hold one JSON object, in braces")
    if ours:
        check_values(value)
    return value


def serialise(value: object, like: bytes | None = None) -> bytes:
    """Given the file's present content, keep its indentation and line ends, so that the diff stays small."""
    second_line = "".join((like or b"").decode("utf-8", "replace").splitlines()[1:2])
    indent = second_line[: len(second_line) - len(second_line.lstrip(" \t"))] or "  "
    text = json.dumps(value, ensure_ascii=False, indent=indent) + "\n"
    if like and b"\r\n" in like:
        text = text.replace("\n", "\r\n")
    return text.encode(errors="backslashreplace")


def serialise_mergeable(value: object, like: bytes | None = None) -> bytes:
    """With a blank line between keys, since git takes changes on adjacent lines for a conflict.

    A file that has been laid out without them stays so.
    """
    content, lines = serialise(value, like), (like or b"").strip().splitlines()
    if len(lines) > 1 and all(map(bytes.strip, lines)):
        return content
    indent = re.escape(content.partition(b"\n")[2].partition(b'"')[0])
    return re.sub(rb",(\r?\n)(?=" + indent + b'")', rb",\1\1", content)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value:
            raise Invalid(Problem("is given twice with different values", "keep one", key))
    return fields


def check_values(value: object, depth: int = 0) -> None:
    if depth > _DEEPEST:
        raise Invalid(Problem(f"is nested more than {_DEEPEST} deep", "simplify it"))
    if isinstance(value, str) and not value.isascii() and any("\ud800" <= char <= "\udfff" for char in value):
        raise Invalid(Problem("holds half of a Unicode character (a lone surrogate)", "retype it"))
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            check_values(item, depth + 1)


def _explain(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "is empty; restore it or delete it"
    if has_conflict_markers(error.doc):
        return "has git conflict markers; finish the merge"
    before, after = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 2]
    hint = error.msg
    if after[:1] in ("'", "“", "”", "‘"):
        hint = 'JSON needs straight double quotes (")'
    elif after == "``":
        hint = "remove the Markdown fence around it"
    elif after.startswith(("//", "/*", "#")):
        hint = "JSON has no comments"
    elif before == "," and after[:1] in ("}", "]"):
        hint = "remove the comma before the closing bracket"
    elif "escape" in error.msg:
        hint = "write a backslash as \\\\"
    return f"is not valid JSON at line {error.lineno}, column {error.colno}: {hint}"
