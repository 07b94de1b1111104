"""The front matter of rule files, which looks like YAML and often is not."""

import re

import yaml

from dd_hooks.engine.errors import Invalid

_BLOCK = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([A-Za-z][\w-]*)[ \t]*:(.*(?:\n(?![A-Za-z]).*)*)", re.MULTILINE)
_LIST_ITEM = re.compile(r"(?:\{[^\n]*?\}|[^,\n])+")
_QUOTES = "\"'“”‘’`"


def split(text: str) -> tuple[dict[str, str], str]:
    """The fields as typed, by lower-case name, and the text below them."""
    match = _BLOCK.match(text)
    if match:
        return {name.lower(): value for name, value in _FIELD.findall(match[1])}, text[match.end() :]
    opening = text[:1000].partition("```")[0]  # what follows may be a sample
    if re.search(r"^(globs|paths|applyTo|fileMatchPattern):", opening, re.MULTILINE | re.IGNORECASE):
        raise Invalid("its front matter should be at the very top, between two lines of ---")
    return {}, text


def values(typed: str) -> list[str]:
    """A field's entries. Each field is read by itself, so that a bare `*` in one does not spoil the rest."""
    try:
        parsed = yaml.load(f"field:{typed if typed[:1].isspace() else ' ' + typed}", yaml.BaseLoader)["field"]
    except (yaml.YAMLError, RecursionError):
        parsed = None
    if isinstance(parsed, str):
        return [parsed.strip()]
    if isinstance(parsed, list) and all(isinstance(item, str) for item in parsed):
        return parsed
    text = re.sub(r"(?m)(^|\s)#.*|^\s*-\s+", "", typed).strip()
    return [text[1:-1] if text.startswith("[") and text.endswith("]") else text]


def globs(typed: str) -> list[str]:
    """Commas separate, except inside braces."""
    items = (
        item.strip().strip(_QUOTES).strip() for value in values(typed) for item in _LIST_ITEM.findall(value)
    )
    return list(dict.fromkeys(item for item in items if item not in ("", "null", "~")))


def word(fields: dict[str, str], name: str) -> str:
    """A field that holds one word, in lower case; empty if it is absent."""
    words = values(fields.get(name, ""))
    return words[0].lower() if words else ""
