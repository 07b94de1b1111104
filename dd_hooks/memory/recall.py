"""Finding memories by their words."""

import math
from functools import lru_cache

from dd_hooks.engine.words import split_words
from dd_hooks.memory.vocabulary import stem, telling_words
from dd_hooks.state.shapes import Summary

_MOST_QUERY_WORDS = 50
_SHORTEST_PREFIX = 3
_IN_HEADING, _IN_REST, _IN_GROUNDS, _AS_PREFIX = 1.0, 0.55, 0.35, 0.7
_LEAST_OF_QUERY = 0.1  # of its weight; less is a chance word in common
_LEAST_OF_BEST = 0.3


def recall(summaries: list[Summary], query: str) -> list[Summary]:
    """Best first: a rare word counts for more than a common one, and the title for more than the body."""
    words = telling_words(query)[:_MOST_QUERY_WORDS]
    if not words:
        return _with_phrase(summaries, query)
    headings = [_vocabulary(f"{each['title']} {each['topic']}") for each in summaries]
    rests = [_vocabulary(f"{each['body']} {each['triggers']} {each['id']}") for each in summaries]
    grounds = [_vocabulary(each["grounds"]) for each in summaries]
    scores, whole = [0.0] * len(summaries), 0.0
    for word in words:
        fits = [
            max(
                _IN_HEADING * _fit(word, heading),
                _IN_REST * _fit(word, rest),
                _IN_GROUNDS * _fit(word, ground),
            )
            for heading, rest, ground in zip(headings, rests, grounds, strict=True)
        ]
        rarity = math.log(1 + len(summaries) / max(1, sum(map(bool, fits))))
        whole += rarity
        scores = [score + rarity * fit for score, fit in zip(scores, fits, strict=True)]
    least = max(_LEAST_OF_QUERY * whole, _LEAST_OF_BEST * max(scores, default=0))
    ranked = sorted(zip(scores, summaries, strict=True), key=lambda pair: -pair[0])
    return [summary for score, summary in ranked if score > least]


def _with_phrase(summaries: list[Summary], query: str) -> list[Summary]:
    """Words that are usually fillers can be a name, such as Go. Those with it in the title come first."""
    phrase = _spaced(query)
    if not phrase.strip():
        return []
    texts = (" ".join((s["title"], s["topic"], s["body"], s["triggers"], s["grounds"])) for s in summaries)
    found = [summary for summary, text in zip(summaries, texts, strict=True) if phrase in _spaced(text)]
    return sorted(found, key=lambda each: phrase not in _spaced(f"{each['title']} {each['topic']}"))


def _spaced(text: str) -> str:
    return f" {' '.join(split_words(text))} "


@lru_cache(maxsize=32_768)
def _vocabulary(text: str) -> str:
    """Each word and its stem, between spaces, so that one search finds a word or the start of one."""
    words = telling_words(text)
    return f" {' '.join({*words, *map(stem, words)})} "


def _fit(word: str, vocabulary: str) -> float:
    if f" {stem(word)} " in vocabulary or f" {word} " in vocabulary:
        return 1
    return _AS_PREFIX if len(word) >= _SHORTEST_PREFIX and f" {word}" in vocabulary else 0
