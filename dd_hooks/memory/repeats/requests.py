"""What a person asks for, cut down to the few words that stay the same when they ask again."""

from dd_hooks.memory.repeats.fillers import FILLERS

_LONGEST_TYPED, _LONGEST_OPENING = 600, 200  # more is a paste, of which only an opening line is the person's
_MOST_WORDS, _FARTHEST = 25, 3
_CHATTER = frozenset(
    """yeah yep got question matter idea sure thanks thank great good nice cool fine right sounds sense look
    looks take
    see think
    maybe still
    actually already first next last new two three keep continue try give tell show explain help understand
    done lets
    make makes use using add change changes changed check fix update remove run open create start put work
    works
    code file files issue issues repo current latest instead never always stop dont back each every both
    same better
    mean means wonder something everything else bit even doing said told asked many time times""".split()
)
_CORRECTING = (
    "don t",
    "dont",
    "do not",
    "never",
    "always",
    "instead",
    "stop",
    "again",
    "no",
    "not",
    "told you",
)
_FORBIDDING = ("don", "dont", "never", "stop", "no", "without")
_ASKING = ("can you", "could you", "would you", "please", "can we", "let s")
_QUESTIONS = (
    "what",
    "why",
    "how",
    "is",
    "are",
    "does",
    "did",
    "which",
    "where",
    "when",
    "should",
    "was",
    "will",
)
# The steps of any day's work. Two of them together are a task, and no preference.
ROUTINE = frozenset("commit push pr pull request branch merg rebas review test lint ci main comment".split())


class Request:
    """One clause of a prompt."""

    __slots__ = ("is_correction", "stems", "words")

    def __init__(self, words: list[str], *, is_correction: bool) -> None:
        self.words, self.is_correction = words, is_correction
        self.stems = [
            rough_stem(word) if word and word not in FILLERS and word not in _CHATTER else ""
            for word in words
        ]

    def keys(self) -> set[tuple[str, ...]]:
        """Pairs of words that stand near each other; and what is forbidden, by itself too."""
        stems = list(dict.fromkeys(filter(None, self.stems)))
        pairs = [(one, other) for at, one in enumerate(stems) for other in stems[at + 1 : at + _FARTHEST]]
        cues = [at for at, word in enumerate(self.words) if word in _FORBIDDING]
        singles = [(stem,) for at in cues for stem in self.stems[at + 1 : at + 1 + _FARTHEST] if stem]
        return {tuple(sorted(key)) for key in (*pairs, *singles) if not ROUTINE.issuperset(key)}


def requests_in(prompt: str) -> list[Request]:
    text = prompt.partition(" ")[2] if prompt.startswith("/") else prompt
    text = text.partition("```")[0].partition("<private")[0].strip()
    if len(text) > _LONGEST_TYPED or text.count("\n") > 4:
        text = text.partition("\n")[0].partition(": ")[0]
        if len(text) > _LONGEST_OPENING:
            return []
    for mark in (". ", "! ", "? ", "; ", " - ", ".."):
        text = text.replace(mark, "\n")
    requests = []
    for sentence in text.split("\n"):
        spaced = f" {' '.join(_plain_words(sentence))} "
        is_question = spaced.lstrip().partition(" ")[0] in _QUESTIONS and not _has(spaced, _ASKING)
        is_typed = sentence.strip()[:1].isalpha() and not any(sign in sentence for sign in "[]{}|$❯=")
        if is_typed and not is_question and sentence.count(": ") < 2:
            is_correction = _has(spaced, _CORRECTING)
            clauses = [_plain_words(clause) for clause in sentence.replace(" and ", ", ").split(", ")]
            requests += [
                Request(words, is_correction=is_correction) for words in clauses if len(words) <= _MOST_WORDS
            ]
    return requests


def _has(spaced: str, phrases: tuple[str, ...]) -> bool:
    return any(f" {phrase} " in spaced for phrase in phrases)


def _plain_words(text: str) -> list[str]:
    """A path, a host, a number or a name leaves an empty word."""
    words = []
    for at, typed in enumerate(text.replace("’", "'").split()):
        for word in typed.strip('.,:;!?"`*()').split("'"):
            is_name = at > 0 and word.istitle() and word != "I"
            words.append(
                word.lower() if word.replace("-", "").isalpha() and len(word) < 20 and not is_name else ""
            )
    return words


def rough_stem(word: str) -> str:
    """Rough, and the same on both sides of a comparison."""
    for ending in ("ing", "ed", "er", "ly", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending)
            break
    return word[:-1] if len(word) > 4 and word[-1] == word[-2] else word
