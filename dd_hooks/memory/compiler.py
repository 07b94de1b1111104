"""Compiling a valid memory into a rule."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from dd_hooks.engine import compiled, violations
from dd_hooks.engine.command_checks import offending_commands
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.patterns import Undecided
from dd_hooks.engine.phrases import is_flag
from dd_hooks.engine.words import split_words
from dd_hooks.memory import schema
from dd_hooks.memory.glob_compiler import GlobBudget, compile_globs
from dd_hooks.memory.js_patterns import translate
from dd_hooks.memory.plurals import word_forms
from dd_hooks.state.native import digest

Source = TypeVar("Source")
Result = TypeVar("Result")
_SCOPES: tuple[compiled.Scope, ...] = ("unwrapped", "typed", "line")


def compile_rule(memory: schema.Memory) -> compiled.Rule:
    """The rule without its check, which may fail by itself."""
    budget = GlobBudget()
    return {
        "id": memory.id,
        "kind": memory.kind,
        "title": memory.title,
        "body": memory.body,
        "disputed": memory.status == "contested",
        "revision": digest(memory.title, memory.body),
        "evidence": [(e.path, e.sha256.lower()) for e in memory.evidence if e.type == "file" and e.sha256],
        "clauses": [
            _clause(clause, f"triggers[{number}]", budget) for number, clause in enumerate(memory.triggers)
        ],
        "check": None,
    }


def compile_keywords(phrases: list[str]) -> list[compiled.Keyword]:
    return [[word_forms(word) for word in split_words(phrase)] for phrase in phrases]


def _clause(clause: schema.Clause, field: str, budget: GlobBudget) -> compiled.Clause:
    commands = [[word.strip("\"'") for word in phrase.split()] for phrase in clause.commands]
    return {
        "on": list(clause.on),
        "paths": _at(f"{field}.paths", budget.compile, clause.paths),
        "symbols": [symbol.strip() for symbol in clause.symbols],
        "commands": [
            {"words": [w for w in words if not is_flag(w)], "flags": list(filter(is_flag, words))}
            for words in commands
        ],
        "keywords": compile_keywords(clause.keywords),
        "not_keywords": compile_keywords(clause.not_),
        "not_paths": _at(f"{field}.not_paths", budget.compile, clause.not_paths),
    }


def _at(field: str, convert: Callable[[Source], Result], source: Source) -> Result:
    try:
        return convert(source)
    except Invalid as error:
        raise error.within(field) from None


def compile_check(source: schema.Check) -> compiled.Check:
    """A check that gives the right answer on its own examples."""
    on_files, on_commands = bool(set(source.on) - {"run"}), "run" in source.on

    def pattern(name: str, applies: bool) -> compiled.Pattern | None:
        return (
            _at(f"check.{name}", compile_pattern, getattr(source, name))
            if applies and getattr(source, name)
            else None
        )

    check: compiled.Check = {
        "on": list(source.on),
        "paths": _at("check.paths", compile_globs, source.paths or ["**"]),
        "at_once": source.when == "edit",
        "say": source.say,
        "if_content": pattern("if_content", on_files),
        "unless_content": pattern("unless_content", on_files),
        "if_command": pattern("if_command", on_commands),
        "unless_command": pattern("unless_command", on_commands),
        "scope": _SCOPES[0],
    }
    failures = []
    for scope in _SCOPES if on_commands else _SCOPES[:1]:
        check["scope"] = scope
        failures.append(_failing_examples(check, source.examples))
        if not failures[-1]:
            return check
    raise Invalid(*min(failures, key=len))


def compile_pattern(source: str) -> compiled.Pattern:
    import regex

    pattern = translate(source)
    try:
        regex.compile(pattern["regex"])
    except regex.error as error:
        raise Invalid(f"is not supported ({error}); simplify it") from None
    return pattern


def violates(check: compiled.Check, sample: str) -> bool:
    """Whether a sample of a file or a command violates the check. Raises Undecided."""
    if violations.find(check, sample.replace("\r\n", "\n")):
        return True
    if check["if_command"] is None:
        return False
    from dd_hooks.shell.reading import understand
    from dd_hooks.shell.texts import command_texts

    return bool(offending_commands(check, command_texts(understand(sample, None, ""))))


def _failing_examples(check: compiled.Check, examples: schema.Examples) -> list[str]:
    failures = []
    for name, samples in (("violates", examples.violates), ("passes", examples.passes)):
        field = f"check.examples.{name}"
        if samples == []:
            failures.append(f"{field}: is empty; add a sample")
        for sample in [samples] if isinstance(samples, str) else samples:
            try:
                if violates(check, sample) != (name == "violates"):
                    verdict = "passes" if name == "violates" else "violates"
                    failures.append(
                        f"{field}: {sample[:80]!r} {verdict} the check; mend the pattern or the sample"
                    )
            except Undecided as error:
                raise Invalid(f"{field}: on {sample[:80]!r} {error}; simplify the pattern") from None
    return failures
