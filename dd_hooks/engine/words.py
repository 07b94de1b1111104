"""Words as `keywords` and `not` see them: no case, no accents, no separators."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Keyword

_SIGNS = "+#"
_ASCII_SEPARATORS = {code: " " for code in range(128) if not (chr(code).isalnum() or chr(code) in _SIGNS)}
_STROKED_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i"}  # Unicode does not decompose these
# Thai and Lao, Myanmar, Khmer, kana, Han, and Hangul, whose particles attach to the word.
_UNSPACED = (
    (0x0E00, 0x0EFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x3005, 0x30FF),
    (0x3400, 0x9FFF),
    (0xAC00, 0xD7AF),
    (0x20000, 0x323AF),
)


def split_words(text: str) -> list[str]:
    plain = text.lower().translate(_ASCII_SEPARATORS) if text.isascii() else _simplify(text)
    if "+" not in plain and "#" not in plain:
        return plain.split()
    return [word for token in plain.split() for word in _split_signs(token)]


def _simplify(text: str) -> str:
    import unicodedata

    decomposed = unicodedata.normalize("NFKD", text).casefold()
    bare = unicodedata.normalize("NFC", decomposed.translate(dict.fromkeys(range(0x300, 0x370))))
    return bare.translate({ord(char): _spaced(char, unicodedata.category(char)) for char in set(bare)})


def _spaced(char: str, category: str) -> str:
    if category == "So":
        return f" {char} "
    if char not in _SIGNS and (category[0] not in "LMN" or "\ufe00" <= char <= "\ufe0f"):
        return " "
    # With each character a word of its own, "words in order" is a substring match.
    if any(low <= ord(char) <= high for low, high in _UNSPACED):
        return f" {char} "
    return _STROKED_LETTERS.get(char, char)


def _split_signs(token: str) -> list[str]:
    """Signs separate words, except in names such as c++ and c#."""
    if token.isalnum():
        return [token]
    length = 3 if token[1:3] == "++" else 2 if token[1:2] == "#" else 0
    name = [token[:length]] if length and token[0].isalpha() else []
    return name + token[length if name else 0 :].replace("+", " ").replace("#", " ").split()


def has_keyword(words: list[str], keyword: Keyword) -> bool:
    if not keyword:
        return False
    first, size = keyword[0], len(keyword)
    return any(
        all(words[start + offset] in keyword[offset] for offset in range(1, size))
        for start in range(len(words) - size + 1)
        if words[start] in first
    )
