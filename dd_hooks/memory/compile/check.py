"""Compiling a check, and holding it to its own examples."""

from dd_hooks.checks.defining.definition import refuse_cancelled
from dd_hooks.checks.form import forms_of, in_sample
from dd_hooks.checks.forms.definitions import definitions_of
from dd_hooks.checks.searching.patterns import Undecided
from dd_hooks.engine.compile.globs import GlobBudget
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.errors import Invalid, Problem, in_field
from dd_hooks.engine.globs import comparable
from dd_hooks.engine.levels import STOPPING
from dd_hooks.memory.format import schema


def compile_check(
    source: schema.WrittenCheck, memory_id: str = "", title: str = "", topic: str = "", package: str = ""
) -> Check:
    """A check that gives the right answer on its own examples."""
    check: Check = {
        "memory": memory_id,
        "title": title,
        "topic": topic,
        "package": comparable(package),
        "is_for_all_projects": False,
        "forms": {},
        "say": source.say,
        "enforce": source.given.get("enforce"),
        "is_immediate": source.given.get("enforce") in STOPPING,
        "branches": [],
        "not_branches": [],
        "unless_asked": [],
        "paths": [],
        "not_paths": [],
        "counterparts": [],
        "watched": [],
        "reads_text": False,
        "touched": [],
        "required_literals": [],
        "subjects": [],
        "keeps_state": False,
    }
    budget, readings = GlobBudget(package), [check["forms"]]
    for form in definitions_of(source.given):
        keys = {}
        for key in form.keys:
            with in_field(f"check.{key.name}"):
                keys[key.name] = key.compile(getattr(source, key.name), budget)
        check["branches"], check["not_branches"] = keys["branches"], keys["not_branches"]
        check["unless_asked"] = keys["unless_asked"]
        refuse_cancelled(keys, "branches", "not_branches")
        form.prepare(check, keys)
        readings = [{**others, form.name: reading} for others in readings for reading in form.readings(keys)]
    failures = []
    for reading in readings:
        check["forms"] = reading
        failures.append(_failing_examples(check, source.examples) if source.examples else [])
        if not failures[-1]:
            break
    else:
        raise Invalid(*min(failures, key=len))
    if source.examples:
        for form in definitions_of(source.given):
            form.learn_from_examples(
                check, _as_list(source.examples.violates), _as_list(source.examples.passes)
            )
    return check


def _as_list(samples: str | list[str]) -> list[str]:
    return [samples] if isinstance(samples, str) else samples


def _failing_examples(check: Check, examples: schema.Examples) -> list[Problem]:
    failures = []
    for name, samples in (("violates", examples.violates), ("passes", examples.passes)):
        field = f"check.examples.{name}"
        if samples == []:
            failures.append(Problem("is empty", "add a sample", field))
        for sample in _as_list(samples):
            try:
                if bool(in_sample(check, sample)) != (name == "violates"):
                    verdict = "passes" if name == "violates" else "violates"
                    remedy = forms_of(check)[0].remedy_for_example(sample)
                    failures.append(Problem(f"{sample[:80]!r} {verdict} the check", remedy, field))
            except Undecided as error:
                raise Invalid(Problem(f"on {sample[:80]!r} {error}", "simplify the pattern", field)) from None
    return failures
