"""Compiling a check, and holding it to its own examples."""

from dd_hooks.checks.form import forms_of, in_sample
from dd_hooks.checks.languages import LANGUAGES, language_of
from dd_hooks.checks.patterns import Undecided
from dd_hooks.checks.regex_programs import program_of
from dd_hooks.engine import compiled
from dd_hooks.engine.compile.globs import GlobBudget
from dd_hooks.engine.compile.js_patterns import translate
from dd_hooks.engine.errors import Invalid, Problem, in_field
from dd_hooks.engine.globs import EVERY_FILE
from dd_hooks.memory.compile.check_faults import faults
from dd_hooks.memory.compile.rule import compile_phrases
from dd_hooks.memory.format import check_forms, schema

_SCOPES: tuple[compiled.Scope, ...] = ("reordered", "unwrapped", "typed", "line")


def compile_check(
    source: schema.WrittenCheck, memory_id: str = "", title: str = "", topic: str = ""
) -> compiled.Check:
    """A check that gives the right answer on its own examples."""
    check = _translated(source, memory_id, title, topic)
    if problems := list(faults(check, source.given)):
        raise Invalid(*problems)
    for form in forms_of(check):
        form.prepare(check)
    if source.examples is None:
        return check
    failures = []
    for scope in _SCOPES if check["if_command"] else _SCOPES[:1]:
        check["scope"] = scope
        failures.append(_failing_examples(check, source.examples))
        if not failures[-1]:
            return check
    raise Invalid(*min(failures, key=len))


def _translated(source: schema.WrittenCheck, memory_id: str, title: str, topic: str) -> compiled.Check:
    forms, budget = check_forms.modules(source.given), GlobBudget()

    def pattern(name: str, applies: bool) -> compiled.Pattern | None:
        with in_field(f"check.{name}"):
            text = getattr(source, name)
            return compile_pattern(text) if text and applies else None

    def globs(name: str) -> list[compiled.Glob]:
        with in_field(f"check.{name}"):
            return budget.compile(getattr(source, name))

    paths = globs("paths") or globs("if_changed") or globs("if_touched") or [EVERY_FILE]
    return {
        "memory": memory_id,
        "title": title,
        "topic": topic,
        "package": "",
        "forms": forms,
        "say": source.say,
        "enforce": source.enforce,
        "is_immediate": source.when == "edit" or source.enforce in ("pause", "ask"),
        "watched": [],
        "reads_text": False,
        "touched": [],
        "required_literals": [],
        "on": list(source.on),
        "paths": paths,
        "not_paths": globs("not_paths"),
        "if_content": pattern("if_content", "content" in forms),
        "if_syntax": source.if_syntax.strip(),
        "unless_content": pattern("unless_content", forms != ["command"]),
        "skip": list(source.skip),
        "language": _language(source, paths) if source.skip or source.if_syntax else "",
        "if_command": pattern("if_command", "command" in forms),
        "unless_command": pattern("unless_command", "command" in forms),
        "scope": _SCOPES[0],
        "unless_ran": compile_phrases(source.unless_ran),
        "unless_changed": globs("unless_changed"),
        "before": compile_phrases(source.before),
    }


def _language(source: schema.WrittenCheck, paths: list[compiled.Glob]) -> str:
    """The one in which its examples are written."""
    if not source.language:
        return next(filter(None, (language_of(glob["text"]) for glob in paths)), "")
    if source.language in LANGUAGES:
        return source.language
    if by_extension := language_of(f".{source.language}"):
        return by_extension
    raise Invalid(
        Problem(
            f"{source.language[:40]!r} has no grammar", f"use one of {', '.join(LANGUAGES)}", "check.language"
        )
    )


def compile_pattern(source: str) -> compiled.Pattern:
    import regex

    pattern = translate(source)
    try:
        pattern["program"] = program_of(regex.compile(pattern["regex"]))
    except regex.error as error:
        raise Invalid(Problem(f"is not supported ({error})", "simplify it")) from None
    return pattern


def _failing_examples(check: compiled.Check, examples: schema.Examples) -> list[Problem]:
    failures = []
    needs_language = check["skip"] and not check["language"]
    remedy = "set `language` if it has a grammar" if needs_language else "mend the pattern or the sample"
    for name, samples in (("violates", examples.violates), ("passes", examples.passes)):
        field = f"check.examples.{name}"
        if samples == []:
            failures.append(Problem("is empty", "add a sample", field))
        for sample in [samples] if isinstance(samples, str) else samples:
            try:
                if bool(in_sample(check, sample)) != (name == "violates"):
                    verdict = "passes" if name == "violates" else "violates"
                    failures.append(Problem(f"{sample[:80]!r} {verdict} the check", remedy, field))
            except Undecided as error:
                raise Invalid(Problem(f"on {sample[:80]!r} {error}", "simplify the pattern", field)) from None
    return failures
