"""Questions for ast-grep. Importing it costs a Python start, so callers first see that a file could match."""

from __future__ import annotations

from bisect import bisect_left
from functools import lru_cache

from ast_grep_py import Pattern, SgNode, SgRoot

from dd_hooks.checks.searching.patterns import TooLarge
from dd_hooks.engine.native import digest

_LONGEST = 1_000_000  # parsing cannot be interrupted
_WORTH_KEEPING = 20_000
_CODE_IN_A_STRING = ("interpolat", "substitution")
_STRINGS = ("string", "heredoc", "quote_scalar", "block_scalar", "text_block", "char_literal", "rune_literal")
# By itself, Go's `fmt.Println(x)` reads as a conversion, and C's `f(x)` as a declaration.
_AROUND_A_STATEMENT = {
    "go": ("func _() {\n", "\n}"),
    "c": ("void _() {\n", ";\n}"),
    "cpp": ("void _() {\n", ";\n}"),
}
_MOST_ANSWERS = 1000
_answers: dict[str, list[tuple[int, int]]] = {}


def _parse(text: str, language: str) -> SgNode:
    if len(text) > _LONGEST:
        raise TooLarge(f"it has more than {_LONGEST:,} characters to parse")
    return (_kept_tree if len(text) > _WORTH_KEEPING else _tree)(text, language).root()


def _tree(text: str, language: str) -> SgRoot:
    return SgRoot(text.encode(errors="replace").decode(), language)


_kept_tree = lru_cache(maxsize=2)(_tree)  # a file before and after, for all its checks


def _span(node: SgNode) -> tuple[int, int]:
    """Not from `range()`, which counts columns, and so walks a minified line for every node."""
    edit = node.replace("")
    return edit.start_pos, edit.end_pos


def regions_at(text: str, language: str, positions: list[int]) -> dict[int, str]:
    """For each position: comments, strings or code."""
    ordered, regions = sorted(set(positions)), dict.fromkeys(positions, "code")
    pending = [(_parse(text, language), "code", 0, len(ordered))]  # each with its stretch of `ordered`
    while pending:
        node, around, first, last = pending.pop()
        region = _region_of(node) or around
        children = [] if region == "comments" else node.named_children()
        for child in children:
            low, high = (bisect_left(ordered, at, first, last) for at in _span(child))
            if low < high:
                regions.update(dict.fromkeys(ordered[first:low], region))
                pending.append((child, region, low, high))
                first = high
            if first == last:
                break
        regions.update(dict.fromkeys(ordered[first:last], region))
    return regions


def comments_and_strings(text: str, language: str) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Return the spans of each, in order."""
    spans: dict[str, list[tuple[int, int]]] = {"comments": [], "strings": []}
    pending = [_parse(text, language)]
    while pending:
        node = pending.pop()
        region = _region_of(node)
        if region in spans:
            spans[region].append(_span(node))
        else:
            pending += reversed(node.named_children())
    return spans["comments"], spans["strings"]


def outline(text: str, language: str) -> list[tuple[int, str, str]] | None:
    """The depth and kind of each named node, with a leaf's text. None if the text does not parse."""
    root = _parse(text, language)
    if root.find(kind="ERROR"):
        return None
    nodes = []
    pending = [(0, root)]
    while pending:
        depth, node = pending.pop()
        nodes.append((depth, node.kind(), node.text() if node.is_leaf() else ""))
        pending += [(depth + 1, child) for child in node.named_children()]
    return nodes


def _region_of(node: SgNode) -> str:
    """Empty for a node that is whatever is around it."""
    kind = node.kind()
    if "comment" in kind:
        return "comments"
    if any(part in kind for part in _STRINGS) and kind not in ("string_scalar", "heredoc_redirect"):
        return "strings"
    return "code" if any(part in kind for part in _CODE_IN_A_STRING) else ""


def find_pattern(text: str, language: str, pattern: str) -> list[tuple[int, int]]:
    """Each version of a file is asked about several times in a turn, so the answers are remembered."""
    question = digest(text, language, pattern)
    spans = _answers.get(question)
    if spans is None:
        spans = sorted(map(_span, _search(_parse(text, language), language, pattern) or []))
        if len(_answers) > _MOST_ANSWERS:
            _answers.clear()
        _answers[question] = spans
    return spans


def find_in_sample(sample: str, language: str, pattern: str) -> list[tuple[int, int]]:
    """A sample may be a whole file, or statements without the function that they need."""
    found = dict(find_pattern(sample, language, pattern))
    if language in _AROUND_A_STATEMENT:
        opening, closing = _AROUND_A_STATEMENT[language]
        root = _parse(opening + sample + closing, language)
        nodes = None if root.find(kind="ERROR") else _search(root, language, pattern)
        for node in nodes or []:
            start, end = (position - len(opening) for position in _span(node))
            if 0 <= start < len(sample):
                found.setdefault(start, min(end, len(sample)))
    return sorted(found.items())


def is_pattern(pattern: str, language: str) -> bool:
    return _search(_parse("", language), language, pattern) is not None


def _search(root: SgNode, language: str, pattern: str) -> list[SgNode] | None:
    """None if the pattern is not one piece of code in this language."""
    try:
        if kind := _kind_in_a_function(language, pattern):
            opening, closing = _AROUND_A_STATEMENT[language]
            wrapped: Pattern = {
                "context": opening + pattern + closing,
                "selector": kind,
                "strictness": "smart",
            }
            return root.find_all(pattern=wrapped)
        return root.find_all(pattern=pattern)
    except RuntimeError:
        return None


@lru_cache
def _kind_in_a_function(language: str, pattern: str) -> str:
    """The kind of the innermost node that the pattern makes as a statement."""
    if language not in _AROUND_A_STATEMENT:
        return ""
    opening, closing = _AROUND_A_STATEMENT[language]
    root = _parse(opening + pattern.replace("$", "_") + closing, language)
    if root.find(kind="ERROR"):
        return ""
    wanted, kind, pending = (len(opening), len(opening + pattern)), "", [root]
    while pending:
        node = pending.pop()
        if _span(node) == wanted:
            kind = node.kind()
        pending += node.named_children()
    return kind
