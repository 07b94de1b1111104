"""Answers in pages that every host passes on whole."""

from collections.abc import Iterable

from dd_hooks.engine.errors import Invalid

_MOST_BYTES, _MOST_LINES, _LONGEST_LINE = 19_000, 1900, 4000
Block = list[str]  # lines that stay on one page, if they can


def page_of(blocks: Iterable[Block], page: int) -> str:
    pages = _pages(blocks)
    if not 1 <= page <= len(pages):
        raise Invalid(f"page: there is no page {page}; the last is {len(pages)}.")
    footer = []
    if page < len(pages):
        footer = [f"[Page {page} of {len(pages)}. For more, call again with page={page + 1}.]"]
    elif page > 1:
        footer = [f"[Page {page} of {len(pages)}: the last.]"]
    return "\n".join([*pages[page - 1], *footer])


def is_last(page: str) -> bool:
    return not page.rpartition("\n")[2].startswith("[Page ") or page.endswith(": the last.]")


def _pages(blocks: Iterable[Block]) -> list[Block]:
    pages: list[Block] = [[]]
    used = 0
    for block in blocks:
        lines = [piece for line in block for piece in _pieces(line)]
        for part in [lines] if _fits(lines, 0, 0) else [[line] for line in lines]:
            if not _fits(part, used, len(pages[-1])):
                pages.append([])
                used = 0
            pages[-1] += part
            used += _size(part)
    return pages


def _pieces(line: str) -> list[str]:
    first, *rest = (line[at : at + _LONGEST_LINE] for at in range(0, len(line) or 1, _LONGEST_LINE))
    return [first, *(f"  …{piece}" for piece in rest)]


def _fits(lines: Block, used: int, count: int) -> bool:
    return used + _size(lines) <= _MOST_BYTES and count + len(lines) <= _MOST_LINES


def _size(lines: Block) -> int:
    return sum(len(line.encode(errors="replace")) + 1 for line in lines)
