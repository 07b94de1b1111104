"""Recognising a protected file's text where nothing names the file."""

import re
from collections.abc import Iterable, Iterator

from dd_hooks.history.hiding import HIDDEN

WITHHELD = "[withheld: it may show a file that is protected from reading]"
Phrase = tuple[str, ...]  # words in a row
_LONGEST_PHRASE = 5
_FEWEST_LETTERS, _FEWEST_WITH_A_DIGIT, _FEWEST_IN_PROSE = 8, 5, 3
_WORD = re.compile(r"\w+")
_LINE_NUMBER = re.compile(r"^\s*\d+(?:[\t→|]|[:.] )")
_KEY = re.compile(r"""^\W*(?:export )?[\w.-]+["']?\s*(?:=|: )""")
_BETWEEN_VALUES = re.compile(r"""[,;=|\t"'<>@]|: """)


def phrases_of(text: str, *, with_short_ones: bool = False) -> set[Phrase]:
    """The lines and values by which a quotation of this text would be known."""
    phrases: set[Phrase] = set()
    for line in text.replace(HIDDEN, "").splitlines():
        for piece in _pieces(_LINE_NUMBER.sub("", line)):
            words = _WORD.findall(piece)
            if with_short_ones:  # a name may be quoted without the rest of its value
                phrases.update((word,) for word in words if len(word) > _FEWEST_IN_PROSE and word.istitle())
            if len(words) > _LONGEST_PHRASE:
                phrases.update(_runs(words, _LONGEST_PHRASE))
            elif _is_telling("".join(words), with_short_ones):
                phrases.add(tuple(words))
    return phrases


def _pieces(line: str) -> Iterator[str]:
    yield line
    for value in _BETWEEN_VALUES.split(_KEY.sub("", line)):
        yield value
        yield from filter(_has_a_digit, value.split())


def _has_a_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_telling(letters: str, with_short_ones: bool) -> bool:
    if with_short_ones:
        return len(letters) >= _FEWEST_IN_PROSE
    return len(letters) >= (_FEWEST_WITH_A_DIGIT if _has_a_digit(letters) else _FEWEST_LETTERS)


def _runs(words: list[str], length: int) -> Iterator[Phrase]:
    return zip(*(words[start:] for start in range(length)), strict=False)


def _all_runs(words: list[str]) -> Iterator[Iterator[Phrase]]:
    return (_runs(words, length) for length in range(1, _LONGEST_PHRASE + 1))


class PublicText:
    """What the model can read anyway. To quote that gives nothing away."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words = _WORD.findall("\n".join(texts))
        self._places: dict[str, list[int]] = {}
        for place, word in enumerate(self._words):
            self._places.setdefault(word, []).append(place)

    def has(self, phrase: Phrase) -> bool:
        rarest = min(phrase, key=lambda word: len(self._places.get(word, ())))
        offset = phrase.index(rarest)
        starts = (place - offset for place in self._places.get(rarest, ()))
        return any(tuple(self._words[start : start + len(phrase)]) == phrase for start in starts)


class Quotes:
    """A set of phrases to look for."""

    def __init__(self, phrases: set[Phrase]) -> None:
        self._phrases = phrases
        self._longest_words = {max(phrase, key=len) for phrase in self._phrases}

    def are_in(self, text: str) -> bool:
        if not self._phrases:
            return False
        words = _WORD.findall(text.replace("\\n", " "))  # a tool may answer in JSON
        if self._longest_words.isdisjoint(words):
            return False
        return any(not self._phrases.isdisjoint(runs) for runs in _all_runs(words))

    def withheld_from(self, text: str) -> str:
        """The text without each line that has one of them."""
        if not self.are_in(text):
            return text
        return joined(WITHHELD if self.are_in(line) else line for line in text.split("\n"))


def joined(lines: Iterable[str]) -> str:
    """The lines as one text, with a single note for several that are withheld in a row."""
    kept: list[str] = []
    for line in lines:
        if line != WITHHELD or kept[-1:] != [WITHHELD]:
            kept.append(line)
    return "\n".join(kept)
