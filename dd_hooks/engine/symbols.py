"""Whole, case-sensitive identifiers."""

_ASCII_BREAKS = {code: " " for code in range(128) if not (chr(code).isalnum() or chr(code) in "_$")}


def _is_letter(char: str) -> bool:
    return char.isalnum() or char in ("_", "$")


def identifiers(text: str) -> list[str]:
    if text.isascii():
        return text.translate(_ASCII_BREAKS).split()
    return text.translate({ord(char): " " for char in set(text) if not _is_letter(char)}).split()


def has_symbol(text: str, symbol: str) -> bool:
    open_left, open_right = _is_letter(symbol[0]), _is_letter(symbol[-1])
    start = text.find(symbol)
    while start >= 0:
        end = start + len(symbol)
        joined_left = open_left and start > 0 and _is_letter(text[start - 1])
        if not joined_left and not (open_right and _is_letter(text[end : end + 1])):
            return True
        start = text.find(symbol, start + 1)
    return False
