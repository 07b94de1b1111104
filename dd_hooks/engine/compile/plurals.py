"""The singular and plural forms of a keyword, worked out once so that events only compare words."""

from dd_hooks.engine.compiled import Keyword
from dd_hooks.engine.words import split_words

_IRREGULAR = (
    *(("index", "indices"), ("matrix", "matrices"), ("vertex", "vertices"), ("schema", "schemata")),
    *(("child", "children"), ("person", "people"), ("criterion", "criteria"), ("leaf", "leaves")),
    *(("analysis", "analyses"), ("axis", "axes"), ("hypothesis", "hypotheses"), ("half", "halves")),
)
_NOT_PLURALS = frozenset({"news", "https", "ios", "aws", "its", "his", "has", "was", "yes", "this", "dos"})


def compile_keywords(phrases: list[str]) -> list[Keyword]:
    return [[word_forms(word) for word in split_words(phrase)] for phrase in phrases]


def word_forms(word: str) -> frozenset[str]:
    stems = (word[:-1], word[:-2], word[:-3] + "y")
    singulars = [stem for stem in stems if word in _plurals(stem)]
    irregular = [form for pair in _IRREGULAR if word in pair for form in pair]
    return frozenset([word, *_plurals(word), *singulars, *irregular])


def _plurals(word: str) -> set[str]:
    if len(word) < 2 or not word[-1].isalnum():
        return set()
    forms = set() if word.endswith("s") else {word + "s"}
    if word.endswith(("s", "x", "z", "ch", "sh", "o", "ion")) and len(word) > 2:
        forms.add(word + "es")
    if word.endswith("y") and word[-2] not in "aeiou":
        forms.add(word[:-1] + "ies")
    return forms - _NOT_PLURALS
