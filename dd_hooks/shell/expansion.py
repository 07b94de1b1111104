"""Expanding one typed argument into words: quotes, variables, substitutions, braces and the tilde."""

from __future__ import annotations

from dd_hooks.shell.grammar import TooComplex
from dd_hooks.shell.model import UNKNOWN, Token, Word
from dd_hooks.shell.roles import unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from tree_sitter import Node

    from dd_hooks.shell.model import Scope

    # Text, and how the shell treats it: as typed, quoted, or as the unquoted result of an expansion.
    Part = tuple[str, str]

_BARE, _QUOTED, _SPLIT = "bare", "quoted", "split"
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_MOST_BRACE_WORDS = 100
_LONGEST_VALUE = 2 << 20  # `a=$a$a` doubles it each time


def decoded(source: bytes, start: int, end: int) -> str:
    return source[start:end].decode("utf-8", "replace")


def _unquote(text: str, escapable: str) -> str:
    """Drop the backslashes that quote; inside double quotes and heredocs, only some do."""
    parts = []
    for part in text.split("\\\\"):
        part = part.replace("\\\n", "")
        for char in escapable:
            part = part.replace("\\" + char, char)
        parts.append(part)
    return "\\".join(parts)


class Expansion:
    def __init__(
        self, source: bytes, node: Node, scope: Scope, substitute: Callable[[Node, Scope], str]
    ) -> None:
        self._source, self._node, self._scope, self._substitute = source, node, scope, substitute
        self.token = Token(self._text(node), (node.start_byte, node.end_byte))

    def value(self, node: Node | None = None) -> str:
        """One string, as in an assignment."""
        return "".join(text for text, _ in self._all_parts(node or self._node))

    def words(self) -> list[Word]:
        fields: list[list[Part]] = [[]]
        for text, treatment in self._all_parts(self._node):
            if treatment != _SPLIT:
                fields[-1].append((text, treatment))
                continue
            for number, piece in enumerate(text.replace("\n", " ").replace("\t", " ").split(" ")):
                if number:
                    fields.append([])
                if piece:
                    fields[-1].append((piece, _SPLIT))
        return [word for parts in fields if parts for word in self._field_words(parts)]

    def _field_words(self, parts: list[Part]) -> list[Word]:
        value = "".join(text for text, _ in parts)
        bare = "".join(text for text, treatment in parts if treatment == _BARE)
        globs = any(char in text for text, treatment in parts if treatment != _QUOTED for char in "*?[")
        if "{" in bare and ("," in bare or ".." in bare) and len(value) < 1000:
            import bracex

            try:
                values = bracex.expand(value.replace("\\", "\\\\"), limit=_MOST_BRACE_WORDS)
            except (bracex.ExpansionLimitException, RecursionError, OverflowError, ValueError):
                values = [UNKNOWN]
            return [Word(each, self.token, each if globs else "") for each in values]
        literal = {ord(char): f"[{char}]" for char in "*?["}
        pattern = "".join(text.translate(literal) if how == _QUOTED else text for text, how in parts)
        return [Word(value, self.token, pattern if globs else "")]

    def _all_parts(self, node: Node) -> list[Part]:
        parts, size = [], 0
        for part in self._parts(node):
            parts.append(part)
            if (size := size + len(part[0])) > _LONGEST_VALUE:
                raise TooComplex
        if parts and parts[0][1] == _BARE and parts[0][0].partition("/")[0] == "~":
            parts[:1] = [(self._variable("HOME"), _QUOTED), (parts[0][0][1:], _BARE)]
        return parts

    def _parts(self, node: Node) -> Iterator[Part]:
        kind = node.type
        if kind in ("concatenation", "command_name", "translated_string"):
            for child in node.children:
                yield from self._parts(child)
        elif kind == "raw_string":
            yield self._text(node)[1:-1], _QUOTED
        elif kind == "ansi_c_string":
            yield unescape(self._text(node)[2:-1]), _QUOTED
        elif kind == "string":
            yield from self._interpolated(node, 1, '$`"')
        elif kind == "heredoc_body":
            yield from self._interpolated(node, 0, "$`")
        elif kind in _SUBSTITUTIONS:
            yield self._substituted(node), _SPLIT
        elif kind in ("simple_expansion", "expansion"):
            self._follow_substitutions(node)
            yield self._variable(self._text(node).strip().strip("${}").partition(":-")[0]), _SPLIT
        elif node.named_child_count and kind != "brace_expression":
            self._follow_substitutions(node)
            yield UNKNOWN, _QUOTED
        else:
            yield from _bare_parts(self._text(node))

    def _interpolated(self, node: Node, margin: int, escapable: str) -> Iterator[Part]:
        at = node.start_byte + margin
        for child in node.named_children:
            if not child.type.endswith("_content"):
                typed = self._text(child)
                start = child.start_byte + len(typed) - len(typed.lstrip())  # the grammar includes blanks
                yield _unquote(decoded(self._source, at, start), escapable), _QUOTED
                yield from ((text, _QUOTED) for text, _ in self._parts(child))
                at = child.end_byte
        yield _unquote(decoded(self._source, at, node.end_byte - margin), escapable), _QUOTED

    def _follow_substitutions(self, node: Node) -> None:
        pending = node.named_children[::-1]
        while pending:
            child = pending.pop()
            if child.type in _SUBSTITUTIONS:
                self._substituted(child)
            else:
                pending += child.named_children[::-1]

    def _substituted(self, node: Node) -> str:
        start = len(decoded(self._source, self._node.start_byte, node.start_byte))
        self.token.nested.append((start, start + len(self._text(node))))
        output = self._substitute(node, self._scope)
        return output if node.type == "command_substitution" else "/dev/fd/63"

    def _variable(self, name: str) -> str:
        return (self._scope.cwd or UNKNOWN) if name == "PWD" else self._scope.variables.get(name, UNKNOWN)

    def _text(self, node: Node) -> str:
        return decoded(self._source, node.start_byte, node.end_byte)


def _bare_parts(text: str) -> Iterator[Part]:
    at = 0
    while (slash := text.find("\\", at)) >= 0:
        yield text[at:slash], _BARE
        yield text[slash + 1 : slash + 2].strip("\n"), _QUOTED
        at = slash + 2
    yield text[at:], _BARE
