"""Whether a reply claims something, and does not deny it, ask it or make it a condition."""

import re

from dd_hooks.engine.compiled import Keyword
from dd_hooks.engine.words import has_keyword, split_words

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
    presumably probably likely maybe perhaps please ensure verify confirm check""".split()
)
# After it, in its clause.
_RETRACTIONS = frozenset("not t unverified unconfirmed unknown untested false once".split())


def claims(reply: str, keyword: Keyword) -> bool:
    text = _CODE_OR_QUOTATION.sub(" ", reply[-_LONGEST:]).lower()
    for sentence in _SENTENCE.findall(text):
        if sentence.endswith("?") or not has_keyword(words := split_words(sentence), keyword):
            continue
        own = set().union(*keyword)
        if _CONDITIONS.difference(own).isdisjoint(words) and _is_asserted(sentence, keyword):
            return True
    return False


def _is_asserted(sentence: str, keyword: Keyword) -> bool:
    clauses = [split_words(clause) for clause in _CLAUSE_BREAK.split(sentence)]
    # The phrase may itself span a break.
    for words in [each for each in clauses if has_keyword(each, keyword)] or [split_words(sentence)]:
        start = next(at for at in range(len(words)) if has_keyword(words[at : at + len(keyword)], keyword))
        if _DOUBTS.isdisjoint(words[:start]) and _RETRACTIONS.isdisjoint(words[start + len(keyword) :]):
            return True
    return False
