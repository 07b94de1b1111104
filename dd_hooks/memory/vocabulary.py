"""The words of a text that carry its meaning."""

import re
from functools import lru_cache

import snowballstemmer

from dd_hooks.engine.words import split_words
from dd_hooks.memory.repeats.fillers import FILLERS

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    # A stemmer has state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word)) if word.isalpha() else word


def telling_words(text: str) -> list[str]:
    """Without fillers. A name in camel case counts both whole and by its parts."""
    words = split_words(text)
    parts = split_words(spaced) if (spaced := _HUMP.sub(" ", text)) != text else []
    return [word for word in dict.fromkeys(words + parts) if word not in FILLERS]
