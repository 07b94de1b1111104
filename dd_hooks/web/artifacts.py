"""An SDD artifact as HTML. It is text: it has no HTML or images of its own, and fetches nothing."""

import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from dd_hooks.sdd.convention import SpecChange
from dd_hooks.sdd.prose import TASK_BOX, with_comments_fenced

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
_LONGEST_RENDERED = 300_000
_TASK = re.compile(r"<li>(\s*<p>)?" + TASK_BOX)
_BOXES = {" ": "☐", "x": "☑", "X": "☑"}


def rendered(change: SpecChange) -> dict[str, Markup]:
    """By the type of each artifact. They share a page, so their links can lead to one another."""
    parsed = {
        kind: _MARKDOWN.parse(with_comments_fenced(document.content))
        for kind, document in change.artifacts.items()
        if _is_markdown(kind, document.content)
    }
    anchors = {(kind, ""): f"artifact-{document.id}" for kind, document in change.artifacts.items()}
    for kind, tokens in parsed.items():
        for heading, name in _headings(tokens):
            if (kind, name) not in anchors:
                heading.attrs["id"] = anchors[kind, name] = f"{anchors[kind, '']}-{name}"
    html = {}
    for kind, document in change.artifacts.items():
        if kind in parsed:
            html[kind] = _html(parsed[kind], kind, anchors)
        else:
            html[kind] = Markup("<pre>{}</pre>").format(document.content)
    return html


def _is_markdown(kind: str, text: str) -> bool:
    """A change's state is YAML, unless it has been put in a code fence."""
    return len(text) <= _LONGEST_RENDERED and (kind != "state" or "```" in text)


def _headings(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    """Each with the name that GitHub would link to it by."""
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(child.content for child in inline.children or ())
            yield opening, re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")


def _html(tokens: list[Token], kind: str, anchors: dict[tuple[str, str], str]) -> Markup:
    for token in tokens:
        token.attrs.pop("style", None)  # the content security policy forbids it
        if token.type == "heading_open":
            token.attrs["class"] = f"level-{token.tag[1]}"
        if token.type.startswith("heading_"):  # below the page's own headings
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        _mend_links(token.children or [], kind, anchors)
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Markup(_TASK.sub(_task, html))


def _task(match: re.Match[str]) -> str:
    """One that is neither open nor done keeps its mark, since tools differ on what that means."""
    box = _BOXES.get(match[2], f"☐ [{match[2]}]")
    return f'<li class="task">{match[1] or ""}{box}'


def _mend_links(children: list[Token], kind: str, anchors: dict[tuple[str, str], str]) -> None:
    """A link that would lead nowhere from this page becomes its text."""
    is_dead = False
    for token in children:
        if token.type == "link_open":
            target = _target(str(token.attrs["href"]), kind, anchors)
            token.attrs["href"], is_dead = target, not target
        if token.type in ("link_open", "link_close"):
            token.hidden = is_dead


def _target(href: str, kind: str, anchors: dict[tuple[str, str], str]) -> str:
    if href.lower().startswith(("http://", "https://", "mailto:")):
        return href
    file, _, heading = unquote(href).partition("#")
    sibling = file.removeprefix("./").removesuffix(".md") or kind
    anchor = anchors.get((sibling, heading.lower())) or (anchors.get((sibling, "")) if file else None)
    return f"#{anchor}" if anchor else ""
