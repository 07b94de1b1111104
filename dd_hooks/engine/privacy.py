"""Text between `<private>` tags is never stored."""

import re

from dd_hooks.engine.errors import Invalid, Problem

_TAG = re.compile(r"<(/?)private(?:\s[^<>]{0,200})?>", re.IGNORECASE)


def redact(field: str, text: str) -> str:
    """Without its private spans, which may nest."""
    kept, depth, at = [], 0, 0
    for tag in _TAG.finditer(text):
        is_closing = bool(tag[1])
        if not is_closing:
            if depth == 0:
                kept += [text[at : tag.start()], "[REDACTED]"]
            depth += 1
        elif depth:
            depth, at = depth - 1, tag.end()
    if depth:
        raise Invalid(Problem("has a <private> with no </private>", "close it. Nothing was saved.", field))
    return "".join(kept) + text[at:]


def has_private_span(text: str) -> bool:
    return {tag[1] for tag in _TAG.finditer(text)} == {"", "/"}


def without_private_spans(text: str) -> str:
    """For text that cannot be refused: a span that is never closed runs to the end."""
    try:
        return redact("", text)
    except Invalid:
        return redact("", text + "</private>" * len(_TAG.findall(text)))
