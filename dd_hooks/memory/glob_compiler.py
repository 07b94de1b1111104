"""Classifying each glob once, so that matching seldom needs a regular expression."""

import re

import bracex

from dd_hooks.engine.compiled import Glob
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.globs import comparable

MOST_EXPANSIONS = 1000
_LONGEST = 1000


def compile_globs(sources: list[str]) -> list[Glob]:
    return [_classify(text) for source in sources for text in alternatives(source)]


def alternatives(source: str) -> list[str]:
    """A glob's brace alternatives, each in one plain spelling."""
    if len(source) > _LONGEST:
        raise Invalid(f"{source[:40]!r}… is too long for a glob; shorten it")
    text = comparable(source.strip().replace("\\", "/"))
    try:
        # Braces only alternate: `{1..3}` is no range, and `$` has no meaning before them.
        expanded = (
            bracex.expand(text.replace(".", "\\.").replace("$", "\\$"), limit=MOST_EXPANSIONS)
            if "{" in text
            else [text]
        )
    except (bracex.ExpansionLimitException, RecursionError):
        raise Invalid(
            f"{source[:80]!r} has more than {MOST_EXPANSIONS:,} brace expansions; use a wildcard"
        ) from None
    return list(dict.fromkeys(_tidy(each) for each in expanded if each))


def _tidy(text: str) -> str:
    segments: list[str] = []
    for segment in (text + "**" if text.endswith("/") else text).split("/"):
        if segment not in ("", ".") and not (segment == "**" and segments[-1:] == ["**"]):
            segments.append(segment if segment == "**" else re.sub(r"\*+", "*", segment))
    return "/".join([*segments, "*"] if segments[-1:] == ["**"] else segments) or "**/*"


def _classify(text: str) -> Glob:
    literal = re.split(r"[*?]", text, maxsplit=1)[0]
    folder = literal[: literal.rfind("/") + 1]
    rest = text[len(folder) :]
    name = rest.removeprefix("**/")
    glob = Glob(text=text, shape="literal", folder=folder, deep="**" in rest, pieces=[name], regex="")
    if literal == text:
        return glob
    if name.count("*") <= 1 and "/" not in name and "?" not in name:
        return {**glob, "shape": "name", "pieces": name.split("*")}
    pieces = [piece for piece in re.split(r"\*\*/|[*?]", rest) if piece]
    return {**glob, "shape": "general", "pieces": pieces, "regex": translate_glob(text)}


def translate_glob(text: str) -> str:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX | glob.CASE
    return str(glob.translate(re.sub(r"[\[\]]", r"\\\g<0>", text), flags=flags)[0][0])
