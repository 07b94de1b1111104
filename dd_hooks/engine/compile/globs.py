"""Classifying each glob once, so that matching seldom needs a regular expression."""

import re

import bracex

from dd_hooks.engine.compiled import Glob
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.globs import HOME, comparable

MOST_EXPANSIONS = 1000
_LONGEST = 1000
_MOST_GLOBS, _MOST_CHARACTERS = 2000, 100_000  # in all the clauses of one memory, or in its check


class GlobBudget:
    """Compiles the globs of one memory, which together must not use up an event's time."""

    def __init__(self, folder: str = "") -> None:
        """They start at `folder`, which has its closing slash."""
        self._folder = comparable(folder)
        self._globs = self._characters = 0

    def compile(self, sources: list[str]) -> list[Glob]:
        texts = []
        for source in sources:
            texts += (expanded := alternatives(source))
            self._globs += len(expanded)
            self._characters += sum(map(len, expanded))
            if self._globs > _MOST_GLOBS or self._characters > _MOST_CHARACTERS:
                raise Invalid(
                    Problem(
                        f"with their braces expanded, this memory's globs are more than {_MOST_GLOBS:,}, or "
                        f"longer than {_MOST_CHARACTERS:,} characters together",
                        "use wildcards",
                    )
                )
        return [classify(text if text.startswith(HOME) else self._folder + text) for text in texts]


def compile_globs(sources: list[str]) -> list[Glob]:
    return GlobBudget().compile(sources)


def alternatives(source: str) -> list[str]:
    """A glob's brace alternatives, each in one plain spelling."""
    if len(source) > _LONGEST:
        raise Invalid(Problem(f"{source[:40]!r}… is too long for a glob", "shorten it"))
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
            Problem(f"{source[:80]!r} has more than {MOST_EXPANSIONS:,} brace expansions", "use a wildcard")
        ) from None
    return list(dict.fromkeys(_tidy(each) for each in expanded if each))


def _tidy(text: str) -> str:
    segments: list[str] = []
    for segment in (text + "**" if text.endswith("/") else text).split("/"):
        if segment not in ("", ".") and not (segment == "**" and segments[-1:] == ["**"]):
            segments.append(segment if segment == "**" else re.sub(r"\*+", "*", segment))
    return "/".join([*segments, "*"] if segments[-1:] == ["**"] else segments) or "**/*"


def classify(text: str) -> Glob:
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
