"""Whether a store has already spoken of something, in a memory of any status."""

from __future__ import annotations

from dd_hooks.engine.words import split_words
from dd_hooks.memory.repeats.requests import rough_stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.shapes import Summary


def is_spoken_of(stems: list[str], summaries: list[Summary]) -> bool:
    wanted = {rough_stem(word) if word != stem else word for stem in stems for word in split_words(stem)}
    for summary in summaries:
        words = split_words(f"{summary['title']} {summary['body']} {summary['triggers']} {summary['topic']}")
        if wanted <= {*words, *map(rough_stem, words)}:
            return True
    return False
