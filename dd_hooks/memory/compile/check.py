"""Compiling a check, and holding it to its own examples."""

from dd_hooks.checks.form import forms_of, in_sample
from dd_hooks.checks.patterns import Undecided
from dd_hooks.engine import compiled
from dd_hooks.engine.errors import Invalid, Problem, in_field
from dd_hooks.memory.compile.globs import compile_globs
from dd_hooks.memory.compile.js_patterns import translate
from dd_hooks.memory.format import schema

_SCOPES: tuple[compiled.Scope, ...] = ("unwrapped", "typed", "line")


def compile_check(source: schema.Check, memory_id: str = "", title: str = "") -> compiled.Check:
    """A check that gives the right answer on its own examples."""

    def pattern(name: str, form: str) -> compiled.Pattern | None:
        with in_field(f"check.{name}"):
            text = getattr(source, name)
            return compile_pattern(text) if text and form in source.forms else None

    with in_field("check.paths"):
        paths = compile_globs(source.paths or ["**"])
    check: compiled.Check = {
        "memory": memory_id,
        "title": title,
        "forms": source.forms,
        "watched": [],
        "needles": [],
        "on": list(source.on),
        "paths": paths,
        "at_once": source.when == "edit",
        "say": source.say,
        "if_content": pattern("if_content", "content"),
        "unless_content": pattern("unless_content", "content"),
        "if_command": pattern("if_command", "command"),
        "unless_command": pattern("unless_command", "command"),
        "scope": _SCOPES[0],
    }
    for form in forms_of(check):
        check["watched"] += form.watched(check)
        check["needles"] += form.needles(check)
    failures = []
    for scope in _SCOPES if check["if_command"] else _SCOPES[:1]:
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
        raise Invalid(Problem(f"is not supported ({error})", "simplify it")) from None
    return pattern


def _failing_examples(check: compiled.Check, examples: schema.Examples) -> list[Problem]:
    failures = []
    for name, samples in (("violates", examples.violates), ("passes", examples.passes)):
        field = f"check.examples.{name}"
        if samples == []:
            failures.append(Problem("is empty", "add a sample", field))
        for sample in [samples] if isinstance(samples, str) else samples:
            try:
                if bool(in_sample(check, sample)) != (name == "violates"):
                    verdict = "passes" if name == "violates" else "violates"
                    failures.append(
                        Problem(
                            f"{sample[:80]!r} {verdict} the check", "mend the pattern or the sample", field
                        )
                    )
            except Undecided as error:
                raise Invalid(Problem(f"on {sample[:80]!r} {error}", "simplify the pattern", field)) from None
    return failures
