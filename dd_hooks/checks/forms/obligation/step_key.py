"""A list of steps, as people write it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from dd_hooks.checks.defining.keys import Key
from dd_hooks.engine.compile.commands import compile_phrases
from dd_hooks.engine.compile.field_types import Listed
from dd_hooks.engine.compile.globs import GlobBudget
from dd_hooks.engine.compile.plurals import word_forms
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.phrases import mcp_spelling
from dd_hooks.engine.words import split_words

if TYPE_CHECKING:
    from dd_hooks.checks.forms.obligation.steps import Step

KINDS = ("read", "edit", "skill", "agent", "tool", "reply")
_LONGEST = 200
_QUOTED = r"""\\.|'[^']*'|"[^"]*\""""
# `skill: code-review`, or the table as TOML or JSON has it.
_TYPED = re.compile(rf"""\{{\s*"?(\w+)"?\s*[=:]\s*(.*?)\s*\}}|({"|".join(KINDS)})\s*[=:]\s*(.*)""")

WrittenStep = str | dict[str, str]


def _valid(step: object) -> object:
    if isinstance(step, dict):
        if len(step) != 1 or not step.keys() <= set(KINDS):
            cause = f"has {', '.join(step)[:80] or 'no key'}, and a step has exactly one key"
            raise ValueError(Problem(cause, f"use one of {', '.join(KINDS)}; a command is a plain string"))
        (value,) = step.values()
        if not isinstance(value, str) or len(value) > _LONGEST:
            raise ValueError(
                Problem(f"should name one text of up to {_LONGEST} characters", "give each a step")
            )
    elif not isinstance(value := step, str):
        raise ValueError(Problem("should be a command, or a table", 'write one such as { skill = "review" }'))
    if not value.strip():
        raise ValueError(Problem("is blank", "fill it in"))
    return step


def kind_and_text(step: WrittenStep) -> tuple[str, str]:
    return ("command", step) if isinstance(step, str) else next(iter(step.items()))


class Steps(Key):
    metavar, is_list = "STEP", True

    def annotation(self) -> Any:
        schema = WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "object"}]})
        return Annotated[list[Annotated[Any, PlainValidator(_valid), schema]], Listed]

    def as_text(self, entry: Any) -> str:
        return (
            "; ".join(f"{kind}: {text}" for kind, text in entry.items())
            if isinstance(entry, dict)
            else str(entry)
        )

    def from_text(self, text: str) -> WrittenStep:
        match = _TYPED.fullmatch(text.strip())
        return {match[1] or match[3]: (match[2] or match[4] or "").strip("\"'")} if match else text

    def globs(self, value: list[WrittenStep]) -> list[str]:
        return [text for kind, text in map(kind_and_text, value) if kind in ("read", "edit")]

    def compile(self, value: list[WrittenStep], budget: GlobBudget) -> list[Step]:
        return [self._step(*kind_and_text(each), budget) for each in value]

    def _step(self, kind: str, text: str, budget: GlobBudget) -> Step:
        step: Step = {
            "kind": kind,
            "text": text.strip(),
            "name": "",
            "phrases": [],
            "globs": [],
            "keyword": [],
        }
        if kind == "command":
            self._refuse_operators(text)
            step["phrases"] = compile_phrases([text])
        elif kind in ("read", "edit"):
            step["globs"] = budget.compile([text])
        elif kind == "reply":
            step["keyword"] = [word_forms(word) for word in split_words(text)]
            if self.name != "before":
                raise Invalid(Problem("has a reply, which can only wait for a debt", "move it to `before`"))
            if not step["keyword"]:
                raise Invalid(Problem(f"the reply {text[:80]!r} has no word in it", "name a phrase"))
        else:
            step["name"] = (
                mcp_spelling(step["text"]) if kind == "tool" else step["text"].lstrip("/@$").lower()
            )
        return step

    def _refuse_operators(self, command: str) -> None:
        if operator := re.search(r"[;&|<>]+", re.sub(_QUOTED, "", command)):
            remedy = "name one command, without operators or redirects"
            if self.is_exception:
                remedy += "; any entry settles the debt, so to require two commands, use two memories"
            raise Invalid(
                Problem(f"{command[:80]!r} has `{operator[0]}`, so no single command could match it", remedy)
            )
