"""Entries of `commands`."""

from dd_hooks.engine import compiled
from dd_hooks.engine.phrases import is_flag, mcp_spelling


def compile_phrases(texts: list[str]) -> list[compiled.Phrase]:
    phrases: list[compiled.Phrase] = []
    for text in texts:
        words = [word.strip("\"'") for word in text.split()]
        plain = [mcp_spelling(word) for word in words if not is_flag(word)]
        phrases.append({"text": text, "words": plain, "flags": list(filter(is_flag, words))})
    return phrases
