"""Trying a check that is not saved yet, on a sample and on the files as they are."""

import time
from dataclasses import dataclass, field

from pydantic import ValidationError

from dd_hooks.checks.change import ChangedFile, FileChange
from dd_hooks.checks.debts import obliges
from dd_hooks.checks.form import forms_of, in_sample
from dd_hooks.checks.patterns import Undecided
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.memory.compile.check import compile_check
from dd_hooks.memory.format import schema
from dd_hooks.memory.format.limits import over_limits, unknown_keys
from dd_hooks.memory.format.messages import describe
from dd_hooks.memory.format.toml_form import from_toml
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.showing import check_text

_MOST_HITS, _MOST_SECONDS = 200, 10


@dataclass
class CheckTrial:
    meaning: str
    violates: bool  # the sample
    lines: list[int]  # of the sample
    on_files: bool
    covered: int
    looked_at: int = 0
    hits: list[tuple[str, str]] = field(default_factory=list)  # a place, and the line that is there


def try_check(toml: str, sample: str, repository: Repository) -> CheckTrial:
    source = _typed_check(toml)
    check = compile_check(source)
    try:
        findings = in_sample(check, sample)
    except Undecided as error:
        raise Invalid(str(error)) from None
    covered = [path for path in repository.files if obliges(check, path)]
    trial = CheckTrial(
        meaning=check_text(source),
        violates=bool(findings),
        lines=[each.line for each in findings if each.line],
        on_files=bool(check["watched"] or check["touched"]),
        covered=len(covered),
    )
    deadline = time.monotonic() + _MOST_SECONDS
    for path in covered:
        if len(trial.hits) >= _MOST_HITS or time.monotonic() > deadline:
            break
        trial.looked_at += 1
        if check["reads_text"]:
            trial.hits += _violations(check, path, repository.text(path) or "")
    return trial


def _violations(check: Check, path: str, text: str) -> list[tuple[str, str]]:
    file = ChangedFile.by(path, FileChange(None, text, ("edit", "write")))
    try:
        numbers = sorted({each.line for form in forms_of(check) for each in form.in_file(check, file)})
    except Undecided as error:
        return [(path, f"no answer: {error}")]
    lines = text.split("\n")
    return [(f"{path}:{number}", lines[number - 1].strip()[:160]) for number in numbers[:_MOST_HITS]]


def _typed_check(text: str) -> schema.WrittenCheck:
    """Held to what saving it would be. Its `[check]` line may be left out."""
    fields = from_toml(text)
    if "check" in fields and (strays := sorted(fields.keys() - {"check"})):
        raise Invalid(Problem("is outside the check", "put it under [check], or remove it", strays[0]))
    try:
        source = schema.WrittenCheck.model_validate(fields.get("check", fields))
    except ValidationError as error:
        raise Invalid(*describe(error)) from None
    if problems := unknown_keys(source) + over_limits(source):
        raise Invalid(*problems)
    return source
