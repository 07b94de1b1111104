"""`if_syntax`: a shape of code that the agent must not add to a file, however it is laid out."""

from __future__ import annotations

from dd_hooks.checks.languages import language_of
from dd_hooks.checks.text_form import TextForm
from dd_hooks.engine.symbols import identifiers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Check


class Syntax(TextForm):
    def prepare(self, check: Check) -> None:
        from dd_hooks.checks.syntax_trees import is_pattern
        from dd_hooks.engine.errors import Invalid, Problem

        super().prepare(check)
        if not check["language"]:
            raise Invalid(
                Problem("is missing, and `paths` shows none that has a grammar", "add it", "check.language")
            )
        if not is_pattern(check["if_syntax"], check["language"]):
            cause = f"is not one piece of {check['language']} code"
            raise Invalid(
                Problem(cause, "write one expression or statement, with $A for any part", "check.if_syntax")
            )

    def matches(self, check: Check, text: str, path: str) -> list[tuple[int, int]]:
        language = language_of(path) if path else check["language"]
        needed = (name for name in identifiers(check["if_syntax"]) if not name.startswith("$"))
        if not language or not all(name in text for name in needed):
            return []
        from dd_hooks.checks.syntax_trees import find_in_sample, find_pattern

        find = find_pattern if path else find_in_sample
        return find(text, language, check["if_syntax"])

    def essence(self, matched: str) -> str:
        """Without what formatters change: the quotes, and a separator before a closing bracket."""
        for trailing in (",)", ",]", ",}", ",>", ";}"):
            matched = matched.replace(trailing, trailing[1])
        return matched.replace("'", '"').removesuffix(";")


FORM = Syntax()
