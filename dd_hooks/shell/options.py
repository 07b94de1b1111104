"""Sorting a program's arguments into flags, their values, and operands."""

from __future__ import annotations

from dd_hooks.engine.phrases import is_flag
from dd_hooks.shell.model import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.programs import Program


class Options:
    def __init__(self, program: Program, words: list[Word], *, stop_at_operand: bool = False) -> None:
        self._program, self._words = program, words
        self.flags: list[str] = []  # in their order
        self.operands: list[Word] = []
        self.dashes: int | None = None  # how many operands stood before `--`
        self.used = 0  # how many words were taken
        self.joined_at: dict[Word, int] = {}  # where a value starts in the word that it shares with its flag
        self._values: list[tuple[str, Word]] = []
        while self.used < len(words):
            word = words[self.used]
            flag = self.dashes is None and is_flag(word.value)
            if stop_at_operand and not flag:
                break
            self.used += 1
            if not flag:
                self.operands.append(word)
            elif word.value == "--":
                self.dashes = len(self.operands)
            elif word.value.startswith("--") or word.value in program.valued:
                self._whole_flag(word)
            else:
                self._cluster(word)

    def has(self, *flags: str) -> bool:
        return any(flag in self.flags for flag in flags)

    def count(self, *flags: str) -> int:
        return sum(flag in flags for flag in self.flags)

    def last(self, *flags: str) -> str:
        """Of flags that overrule each other. Empty if none is given."""
        return next((flag for flag in reversed(self.flags) if flag in flags), "")

    def values(self, flags: list[str]) -> list[Word]:
        return [word for flag, word in self._values if flag in flags]

    def in_order(self, *flags: str) -> list[tuple[str, Word]]:
        return [(flag, word) for flag, word in self._values if flag in flags]

    def _whole_flag(self, word: Word) -> None:
        name, equals, _ = word.value.partition("=")
        self.flags.append(name)
        if equals:
            self._take_joined_value(name, word, len(name) + 1)
        elif name in self._program.pairs:
            self.used += 2
        elif name in self._program.valued:
            self._take_value(name)

    def _cluster(self, word: Word) -> None:
        for at, letter in enumerate(word.value[1:], 2):
            flag = "-" + letter
            self.flags.append(flag)
            if flag in self._program.in_place:  # what follows is the suffix for a backup
                return
            if flag in self._program.valued:
                if word.value[at:]:
                    self._take_joined_value(flag, word, at)
                else:
                    self._take_value(flag)
                return

    def _take_joined_value(self, flag: str, word: Word, start: int) -> None:
        value = Word(word.value[start:], word.token)
        self.joined_at[value] = start
        self._values.append((flag, value))

    def _take_value(self, flag: str) -> None:
        if self.used >= len(self._words):
            return
        word = self._words[self.used]
        if flag in self._program.sometimes_bare and is_flag(word.value) and " " not in word.value:
            return
        self._values.append((flag, word))
        self.used += 1
