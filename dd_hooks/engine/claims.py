"""Whether a reply claims something, and does not deny it, ask it or make it a condition."""

import re

from dd_hooks.engine.compiled import Keyword
from dd_hooks.engine.words import split_words

_CODE_OR_QUOTATION = re.compile(r"```.*?(?:```|\Z)|`[^`\n]{0,200}`|[\"“][^\"”\n]{0,200}[\"”]", re.DOTALL)
_SENTENCE = re.compile(r"[^\n]+?(?:[.!?]+(?=\s|\Z)|$)", re.MULTILINE)
_CLAUSE_BREAK = re.compile(r"[,;:()—–]| - |\b(?:and|but|so|though|although|because)\b")
_LONGEST = 50_000  # of a longer reply, the end is read
# Anywhere in the sentence.
_CONDITIONS = frozenset("if unless assuming provided whether suppose supposing".split())
# Before the phrase, in its clause. The `t` is that of "don't".
_DOUBTS = frozenset(
    """not no never t cannot neither nor none without unable unsure unclear doubt once until when before
    should would will ll may might could must need needs to hope hopefully think believe expect assume
    presumably probably likely maybe perhaps please ensure verify confirm check get getting
    some only most few half remaining other""".split()
)
# After it, in its clause.
_RETRACTIONS = frozenset(
    """not t unverified unconfirmed unknown untested false once
    before earlier previously partly partially""".split()
)
# They may stand between the words of the phrase, as may a number.
_FILLERS = frozenset(
    "is are was were has have been do does all both still now also again suite suites".split()
)
_COUNT = r"(?:[1-9]\d*|one|two|three|four|five|six|seven|eight|nine|ten|some|several|others?|rest)"
# A sentence with this says that only a part succeeded.
_ONLY_A_PART = re.compile(
    rf"""\b(?: except | all\ but | apart\ from
        | (\d+) (?:/|(?:\ out)?\ of(?:\ the)?\ ) (?!\1\b) \d+ (?:\ \w+)? \ (?:tests?|checks?|pass\w*)
        | {_COUNT} \ of\ the\ (?:tests|checks)
        | {_COUNT} (?:\ (?:tests?|still|is|are|more))* \ fail(?:s|ed|ing)? (?!\ (?:tests?|before|earlier))
    )\b""",
    re.VERBOSE,
)


def claims(reply: str, keyword: Keyword) -> bool:
    text = _CODE_OR_QUOTATION.sub(" ", reply[-_LONGEST:]).lower()
    own = set().union(*keyword)
    for sentence in _SENTENCE.findall(text):
        words = split_words(sentence)
        if sentence.endswith("?") or not _find(keyword, words):
            continue
        part = _ONLY_A_PART.search(sentence)
        if part and own.isdisjoint(("fail", "failing", "failed", "except")):
            continue
        if _CONDITIONS.difference(own).isdisjoint(words) and _is_asserted(sentence, keyword):
            return True
    return False


def _is_asserted(sentence: str, keyword: Keyword) -> bool:
    clauses = [split_words(clause) for clause in _CLAUSE_BREAK.split(sentence)]
    # The phrase may itself span a break.
    for words in [each for each in clauses if _find(keyword, each)] or [split_words(sentence)]:
        span = _find(keyword, words)
        if span and _DOUBTS.isdisjoint(words[: span.start]) and _RETRACTIONS.isdisjoint(words[span.stop :]):
            return True
    return False


def _find(keyword: Keyword, words: list[str]) -> range | None:
    """Return where the phrase is, in any tense: "tests pass" is in "the test suite is still passing"."""
    needed = [forms for at, forms in enumerate(keyword) if at == 0 or _FILLERS.isdisjoint(forms)]
    if len(needed) < 2:
        needed = list(keyword)
    for start, first in enumerate(words):
        if not (needed and first in needed[0]):
            continue
        found = 1
        end = start + 1
        while found < len(needed) and end < len(words):
            word = words[end]
            if not {word, word.removesuffix("ing"), word.removesuffix("ed")}.isdisjoint(needed[found]):
                found += 1
            elif word not in _FILLERS and not (word.isdigit() and word != "0"):
                break
            end += 1
        if found == len(needed):
            return range(start, end)
    return None
