"""Translating a JavaScript regular expression, without flags, for the `regex` module."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cache

from dd_hooks.engine.compiled import Pattern
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.text import as_units

_CLASSES = {
    "d": "0-9",
    "w": "A-Za-z0-9_",
    "s": r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff",
    "D": r"\x00-/:-\U0010ffff",
    "W": r"\x00-/:-@\[-\^`{-\U0010ffff",
    "S": r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e"
    r"\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff",
}
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v"}
_IN_LINE = r"[^\n\r\u2028\u2029]"
_FLAGS = re.compile(r"(?:\(\?[ims]+\))*")
_GROUP = re.compile(r"\((?:\?(?:[:=!]|<[=!]|<(?P<name>[A-Za-z_$][\w$]*)>))?")
_QUANTIFIER = re.compile(r"(?:[*+?]|\{(\d{1,9})(?:,(\d{0,9}))?\})\??", re.ASCII)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}")
_PAIR = re.compile(r"u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})")
_CODE = re.compile(r"u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|c([A-Za-z])|([0-3][0-7]{0,2}|[4-7][0-7]?)")
_REFERENCE = re.compile(r"([1-9][0-9]{0,3})|k<([\w$]+)>")
_CAPTURES = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|(\()(?:(?!\?)|\?<([A-Za-z_$][\w$]*)>)", re.DOTALL)
_LONGEST_SOURCE = 4000
_MOST_UNROLLED = 20_000  # `regex` writes out the least count of every repeat
_DEEPEST = 30


def translate(source: str) -> Pattern:
    if len(source) > _LONGEST_SOURCE:
        raise Invalid(Problem(f"is longer than {_LONGEST_SOURCE:,} characters", "simplify it"))
    if _SURROGATE.search(source):
        with suppress(Invalid):  # a range from one pair to another means something only by characters
            return _Translator(as_units(source), by_units=True).pattern()
    return _Translator(source, by_units=False).pattern()


@cache
def _same_letters() -> dict[str, str]:
    """For each letter, those that JavaScript takes for it when it ignores case.

    Python's own rule folds more: to it, the Kelvin sign is a k.
    """
    groups: dict[str, str] = defaultdict(str)
    for char in map(chr, range(0x10000)):
        upper = char.upper()
        groups[upper if len(upper) == 1 and upper.isascii() == char.isascii() else char] += char
    return {char: group for group in groups.values() if len(group) > 1 for char in group}


def _other_cases(low: str, high: str) -> str:
    """What a range also holds when case is ignored, spelled for a class."""
    if high.isascii():
        others = {chr(code).swapcase() for code in range(ord(low), ord(high) + 1)}
    else:
        others = {other for char, group in _same_letters().items() if low <= char <= high for other in group}
    return "".join(_literal(char) for char in sorted(others) if not low <= char <= high)


def _literal(char: str) -> str:
    return char if char.isascii() and char.isalnum() else f"\\U{ord(char):08x}"


class _Piece:
    """Translated syntax, with what is known about every match of it."""

    def __init__(self, regex: str, char: str = "", literals: list[str] | None = None, size: int = 1) -> None:
        self.regex, self.char, self.literals, self.size = regex, char, literals or [], size


class _Translator:
    def __init__(self, source: str, *, by_units: bool) -> None:
        self._source, self._by_units = source, by_units
        self._flags = _FLAGS.findall(source)[0]
        self._ignore_case = "i" in self._flags
        self._at = len(self._flags)
        self._groups = [name for opening, name in _CAPTURES.findall(source) if opening]

    def pattern(self) -> Pattern:
        whole = self._alternatives(0)
        if self._at < len(self._source):
            raise self._error("an unmatched ); write a literal one as \\)")
        if whole.size > _MOST_UNROLLED:
            raise Invalid(Problem("repeats too much", "use smaller counts"))
        literals = [literal.lower() for literal in whole.literals] if self._ignore_case else whole.literals
        return {
            "source": self._source,
            "regex": whole.regex,
            "program": None,
            "required_literals": literals,
            "ignore_case": self._ignore_case,
            "by_units": self._by_units,
        }

    def _cases(self, low: str, high: str) -> str:
        return _other_cases(low, high) if self._ignore_case and low else ""

    def _character(self, char: str) -> _Piece:
        others = self._cases(char, char)
        return _Piece(f"[{_literal(char)}{others}]" if others else _literal(char), char)

    def _error(self, what: str) -> Invalid:
        return Invalid(f"is not a JavaScript regular expression: character {self._at + 1} is {what}")

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._source, self._at)
        self._at = match.end() if match else self._at
        return match

    def _skip(self, text: str) -> bool:
        found = self._source.startswith(text, self._at)
        if found:
            self._at += len(text)
        return found

    def _next(self, missing: str) -> str:
        if self._at >= len(self._source):
            raise self._error(missing)
        self._at += 1
        return self._source[self._at - 1]

    def _alternatives(self, depth: int) -> _Piece:
        if depth > _DEEPEST:
            raise self._error("nested too deeply")
        branches = [self._sequence(depth)]
        while self._skip("|"):
            branches.append(self._sequence(depth))
        literals = []
        if all(branch.literals for branch in branches):
            literals = [literal for branch in branches for literal in branch.literals]
        return _Piece(
            "|".join(b.regex for b in branches), literals=literals, size=sum(b.size for b in branches)
        )

    def _sequence(self, depth: int) -> _Piece:
        pieces = []
        while self._source[self._at : self._at + 1] not in ("", "|", ")"):
            pieces.append(self._repeated(self._atom(depth)))
        # Only ASCII serves as a literal, since the case of other letters folds in too many ways.
        runs = "".join(piece.char if piece.char.isascii() and piece.char else "\0" for piece in pieces)
        choices = [[run] for run in runs.split("\0") if run] + [p.literals for p in pieces if p.literals]
        literals = max(choices, key=lambda choice: min(map(len, choice)), default=[])
        return _Piece("".join(p.regex for p in pieces), literals=literals, size=sum(p.size for p in pieces))

    def _repeated(self, atom: _Piece) -> _Piece:
        if not (match := self._take(_QUANTIFIER)):
            return atom
        least = int(match[1]) if match[1] else int(match[0][0] == "+")
        if match[2] and int(match[2]) < least:
            raise self._error("after a count whose numbers are out of order")
        size = atom.size * (least + 1)
        return _Piece(f"(?:{atom.regex}){match[0]}", literals=atom.literals if least else [], size=size)

    def _atom(self, depth: int) -> _Piece:
        if _QUANTIFIER.match(self._source, self._at):
            raise self._error("a repeat with nothing to repeat; escape it with \\")
        if opening := self._take(_GROUP):
            if opening[0] == "(" and self._source.startswith("?", self._at):
                raise self._error("an unknown kind of group; (?i), (?m) and (?s) may stand only at the start")
            inner = self._alternatives(depth + 1)
            self._next("past an unclosed (; write a literal one as \\(")
            looks_around = opening[0][-1] in "=!"
            regex = f"{'(' if opening['name'] else opening[0]}{inner.regex})"
            return _Piece(regex, literals=[] if looks_around else inner.literals, size=inner.size + 1)
        char = self._next("the end")
        multiline = "m" in self._flags
        special = {
            "^": f"(?<!{_IN_LINE})" if multiline else r"\A",
            "$": f"(?!{_IN_LINE})" if multiline else r"\Z",
            ".": "(?s:.)" if "s" in self._flags else _IN_LINE,
        }
        if char in special:
            return _Piece(special[char])
        if char == "[":
            return _Piece(self._class())
        return self._escape() if char == "\\" else self._character(char)

    def _escape(self) -> _Piece:
        for letter in "bB":
            if self._skip(letter):
                return _Piece(f"(?a:\\{letter})")
        if match := _REFERENCE.match(self._source, self._at):
            number = int(match[1]) if match[1] else [*self._groups, match[2]].index(match[2]) + 1
            if number <= len(self._groups):
                self._at = match.end()
                same = f"(?{'i' if self._ignore_case else ''}:\\g<{number}>)"
                return _Piece(f"(?({number}){same}|)")  # a group that took no part matches nothing
        piece = self._escaped_character()
        return self._character(piece.char) if piece.char else _Piece(f"[{piece.regex}]")

    def _escaped_character(self) -> _Piece:
        """One character, or the contents of a class such as \\d."""
        if not self._by_units and (pair := self._take(_PAIR)):
            char = bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be")
        elif code := self._take(_CODE):
            unit, byte, control, octal = code.groups()
            if control:
                char = chr(ord(control) % 32)
            else:
                char = chr(int(octal, 8) if octal else int(unit or byte, 16))
        elif (letter := self._next("a backslash with nothing after it")) in _CLASSES:
            return _Piece(_CLASSES[letter])
        elif letter == "c":
            self._at -= 1
            char = "\\"
        else:
            char = _CONTROLS.get(letter, letter)
        return _Piece(_literal(char), char)

    def _class(self) -> str:
        negated, members = self._skip("^"), []
        while not self._skip("]"):
            low = self._member()
            if self._source[self._at : self._at + 2] == "-]" or not self._skip("-"):
                members.append(low.regex + self._cases(low.char, low.char))
                continue
            high = self._member()
            if low.char and high.char and low.char > high.char:
                raise self._error("after a range that runs backwards")
            if low.char and high.char:
                members.append(f"{low.regex}-{high.regex}{self._cases(low.char, high.char)}")
            else:  # beside a class such as \d, the dash is itself
                members += [r"\-", *(end.regex + self._cases(end.char, end.char) for end in (low, high))]
        if not members:
            return "(?s:.)" if negated else "(?!)"
        return f"[{'^' if negated else ''}{''.join(members)}]"

    def _member(self) -> _Piece:
        char = self._next("past an unclosed [; write a literal one as \\[")
        if char != "\\":
            return _Piece(_literal(char), char)
        return _Piece(_literal("\b"), "\b") if self._skip("b") else self._escaped_character()
