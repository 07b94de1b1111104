"""The matcher: whether a trigger clause fires on an action, and if not, why."""

from __future__ import annotations

from dd_hooks.engine import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from dd_hooks.engine.actions import Action
    from dd_hooks.engine.compiled import Clause, Keyword, Phrase, Rule

KIND_ORDER = ("trap", "decision", "failed_approach", "procedure", "fact")


class Match:
    """A rule that fired, with the clause and the action that did it."""

    __slots__ = ("action", "clause_number", "path", "rule", "specificity")

    def __init__(self, rule: Rule, clause_number: int, action: Action) -> None:
        self.rule, self.clause_number, self.action = rule, clause_number, action
        clause = rule["clauses"][clause_number]
        paths = _remaining_paths(clause, action)
        precision, self.path = max(
            ((globs.precision(g), path) for g in clause["paths"] for path in paths if globs.matches(g, path)),
            default=(0, paths[0] if paths and action.kind not in ("prompt", "run") else ""),
        )
        fields = (clause["paths"], clause["symbols"], clause["commands"], clause["keywords"])
        longest_phrase = max(
            [len(phrase["words"]) + len(phrase["flags"]) for phrase in clause["commands"]]
            + [len(keyword) for keyword in clause["keywords"]],
            default=0,
        )
        self.specificity = (not action.is_early, sum(map(bool, fields)), precision, longest_phrase)

    def order(self) -> tuple[object, ...]:
        return (KIND_ORDER.index(self.rule["kind"]), [-part for part in self.specificity], self.rule["id"])


def failing_field(clause: Clause, action: Action) -> str | None:
    """The first field that keeps the clause from firing, or None when it fires."""
    if action.kind not in clause["on"]:
        return "on"
    if action.is_early and (clause["symbols"] or clause["keywords"] or clause["commands"]):
        return "on"
    if action.needs_naming and not clause["commands"]:
        return "commands"
    if clause["package"] and not any(place.startswith(clause["package"]) for place in action.places):
        return "package"
    paths = _remaining_paths(clause, action)
    if action.paths and not paths:
        return "not_paths"
    if clause["paths"] and not any(globs.matches_any(clause["paths"], path) for path in paths):
        return "paths"
    if clause["symbols"] and not _names(action, clause["symbols"]):
        return "symbols"
    if clause["commands"] and not _runs(action, clause["commands"]):
        return "commands"
    if clause["keywords"] and not _mentions(action, paths, clause["keywords"]):
        return "keywords"
    if clause["not_keywords"] and _mentions(action, paths, clause["not_keywords"]):
        return "not"
    return None


def firing(pairs: Iterable[tuple[Rule, Action]]) -> list[Match]:
    """The best match of each rule that fires, in the order of delivery."""
    best: dict[str, Match] = {}
    for rule, action in pairs:
        for number, clause in enumerate(rule["clauses"]):
            if failing_field(clause, action) is None:
                match = Match(rule, number, action)
                if rule["id"] not in best or match.specificity > best[rule["id"]].specificity:
                    best[rule["id"]] = match
    return sorted(best.values(), key=Match.order)


def _remaining_paths(clause: Clause, action: Action) -> list[str]:
    return [path for path in action.paths if not globs.excludes(clause["not_paths"], path)]


def _names(action: Action, symbols: list[str]) -> bool:
    from dd_hooks.engine.symbols import has_symbol

    return any(has_symbol(action.text, symbol) for symbol in symbols)


def _runs(action: Action, phrases: list[Phrase]) -> bool:
    from dd_hooks.engine.phrases import has_phrase

    return any(has_phrase(invocation, phrase) for invocation in action.invocations for phrase in phrases)


def _mentions(action: Action, paths: list[str], keywords: list[Keyword]) -> bool:
    from dd_hooks.engine.words import has_keyword, split_words

    sources = [action.words, *map(split_words, paths)]
    return any(has_keyword(words, keyword) for words in sources for keyword in keywords)
