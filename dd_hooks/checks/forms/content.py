"""`if_content`: a pattern that the agent must not add to a file."""

from __future__ import annotations

from dd_hooks.checks.patterns import spans
from dd_hooks.checks.text_form import TextForm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dd_hooks.engine.compiled import Check


class Content(TextForm):
    def matches(self, check: Check, text: str, path: str) -> Iterable[tuple[int, int]]:
        found: Iterable[tuple[int, int]] = spans(check["if_content"], text) if check["if_content"] else ()
        if not check["skip"]:
            return found
        from dd_hooks.checks.languages import language_of

        found, language = list(found), language_of(path) if path else check["language"]
        if not (found and language):
            return found
        from dd_hooks.checks.syntax_trees import regions_at

        # `^\s*print` starts on the white space before what it means.
        starts = [
            end - len(text[start:end].lstrip()) if text[start:end].strip() else start for start, end in found
        ]
        regions = regions_at(text, language, starts)
        return [
            span for span, start in zip(found, starts, strict=True) if regions[start] not in check["skip"]
        ]


FORM = Content()
