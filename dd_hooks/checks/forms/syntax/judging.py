from __future__ import annotations

from dd_hooks.checks.searching.languages import language_of
from dd_hooks.checks.violations.text_form import TextForm
from dd_hooks.engine.symbols import identifiers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.violations.text_form import TextKeys

    class SyntaxKeys(TextKeys):
        if_syntax: str


class SyntaxForm(TextForm):
    key = "if_syntax"
    keys: SyntaxKeys

    def matches(self, text: str, path: str) -> list[tuple[int, int]]:
        language = language_of(path) if path else self.keys["language"]
        needed = (name for name in identifiers(self.keys["if_syntax"]) if not name.startswith("$"))
        if not language or not all(name in text for name in needed):
            return []
        from dd_hooks.checks.searching.syntax_trees import find_in_sample, find_pattern

        find = find_pattern if path else find_in_sample
        return find(text, language, self.keys["if_syntax"])

    def essence(self, matched: str) -> str:
        """Without what formatters change: the quotes, and a separator before a closing bracket."""
        for trailing in (",)", ",]", ",}", ",>", ";}"):
            matched = matched.replace(trailing, trailing[1])
        return matched.replace("'", '"').removesuffix(";")


FORM = SyntaxForm
