from __future__ import annotations

from dd_hooks.checks.searching.languages import language_of
from dd_hooks.checks.searching.patterns import spans
from dd_hooks.checks.violations.text_form import TextForm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dd_hooks.checks.violations.text_form import TextKeys
    from dd_hooks.engine.compiled import Pattern

    class ContentKeys(TextKeys):
        if_content: Pattern
        skip: list[str]


class ContentForm(TextForm):
    key = "if_content"
    keys: ContentKeys

    def matches(self, text: str, path: str) -> Iterable[tuple[int, int]]:
        found: Iterable[tuple[int, int]] = spans(self.keys["if_content"], text)
        language = language_of(path) if path else self.keys["language"]
        if not (self.keys["skip"] and language):
            return found
        if not (found := list(found)):
            return []
        from dd_hooks.checks.searching.syntax_trees import regions_at

        starts = [_first_visible(text, start, end) for start, end in found]
        regions = regions_at(text, language, starts)
        pairs = zip(found, starts, strict=True)
        return [span for span, start in pairs if regions[start] not in self.keys["skip"]]

    def remedy_for_example(self, sample: str) -> str:
        if self.keys["skip"] and not self.keys["language"]:
            return "set `language` if it has a grammar"
        return super().remedy_for_example(sample)


def _first_visible(text: str, start: int, end: int) -> int:
    r"""`^\s*print` starts on the white space before what it means."""
    visible = text[start:end].lstrip()
    return end - len(visible) if visible else start


FORM = ContentForm
