"""Schema 8: forgiving about spelling, strict about the rules."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    create_model,
    model_validator,
)

from dd_hooks.checks.forms.definitions import KEYS, faults
from dd_hooks.engine import compiled
from dd_hooks.engine.compile.field_types import AnyCase, Listed, NotBlank, Text, Texts
from dd_hooks.engine.errors import Problem
from dd_hooks.memory.format.messages import validated

Actor = Literal["person", "agent"]
Fields = dict[str, Any]
# What an author supplies. The rest is the lifecycle's.
CONTENT = ("topic", "kind", "title", "body", "not_derivable", "triggers", "check", "evidence", "revisit_when")
LIVE = ("active", "contested")
IN_PLAY = ("candidate", *LIVE)
STATUSES = (*IN_PLAY, "superseded", "archived")
LONGEST_TITLE, LONGEST_BODY, LONGEST_FILE = 200, 1500, 16_000
ID_PATTERN = r"[A-Za-z0-9_-]{1,64}"
TOPIC_PATTERN = r"[a-z0-9_-]+(/[a-z0-9_-]+){1,3}"


def _shaped(pattern: str, remedy: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"{text[:80]!r} should be {remedy}")
        return text

    return AfterValidator(check)


def _version(value: object) -> object:
    if value not in (8, "8"):
        older = isinstance(value, int) and value < 8
        raise ValueError(
            Problem(f"is {value!r}, not 8", "run `dd-hooks migrate`" if older else "upgrade dd-hooks")
        )
    return 8


Kind = Annotated[compiled.Kind, AnyCase]
Status = Annotated[compiled.Status, AnyCase]
Event = Annotated[Literal["prompt", "read", "edit", "write", "search", "run", "output"], AnyCase]
Id = Annotated[
    str,
    _shaped(ID_PATTERN, "1 to 64 letters, digits, _ or -"),
    Field(json_schema_extra={"pattern": f"^{ID_PATTERN}$"}),
]
Topic = Annotated[
    str,
    _shaped(TOPIC_PATTERN, "area/subject: 2 to 4 parts of a-z, 0-9, _ or -"),
    Field(json_schema_extra={"pattern": f"^{TOPIC_PATTERN}$"}),
]


class Model(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None}

    def _strays(self) -> str:
        """Unknown keys, one of which is probably the missing one misspelt."""
        return f" (not {', '.join(self.model_extra)})" if self.model_extra else ""


class WrittenClause(Model):
    """Fires when every field has a match."""

    on: Annotated[list[Event], Listed]
    paths: Texts = Field([], description="Globs from the root")
    symbols: Texts = Field([], description="Whole identifiers")
    commands: Texts = Field([], description="Such as 'git push --force'")
    keywords: Texts = Field([], description="Words or phrases")
    not_: Texts = Field([], alias="not", description="Phrases that cancel it")
    not_paths: Texts = []

    @model_validator(mode="after")
    def _is_narrowed(self) -> Self:
        if not self.on:
            raise ValueError(Problem("`on` is empty", "name at least one event"))
        if not (self.paths or self.symbols or self.commands or self.keywords):
            raise ValueError(
                Problem(
                    "would fire on every event", f"add paths, symbols, commands or keywords{self._strays()}"
                )
            )
        return self


class Examples(Model):
    violates: str | list[str]
    passes: str | list[str]


if TYPE_CHECKING:
    _FormKeys = Model
else:
    _FormKeys = create_model(
        "FormKeys",
        __base__=Model,
        **{
            key.name: (key.annotation(), Field(key.empty, description=key.description))
            for key in KEYS.values()
        },
    )


class WrittenCheck(_FormKeys):
    """One if_ key. if_content, if_command (JavaScript regexes) and if_syntax need `on` and `examples`."""

    say: Annotated[str, Field(max_length=200), NotBlank]
    examples: Examples | None = None

    @property
    def given(self) -> Fields:
        return {name: value for name, value in self.__dict__.items() if value}

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        for fault in faults(self.given):
            raise ValueError(replace(fault, remedy=fault.remedy + self._strays()))
        return self


class Evidence(Model):
    type: Annotated[Literal["file", "observation", "correction", "note"], AnyCase]
    path: str = ""
    sha256: str = ""
    ref: str = ""
    summary: str

    @model_validator(mode="after")
    def _file_has_path(self) -> Self:
        if self.type == "file" and not self.path:
            raise ValueError("evidence of type file needs a path")
        return self


class Condition(Model):
    kind: Annotated[Literal["manual", "file_changed", "fact_changed", "date"], AnyCase]
    description: str = ""
    path: str = ""
    key: str = ""
    equals: Any = None
    date: str = ""


class Review(Model):
    migrated: bool = False
    issues: Annotated[list[Any], Listed] = []


class Memory(Model):
    """One thing that the team knows and the code does not show."""

    schema_version: Annotated[Literal[8], BeforeValidator(_version)]
    id: Id
    project_id: str = ""
    topic: Topic
    kind: Kind
    status: Status
    title: Annotated[str, Field(max_length=LONGEST_TITLE), NotBlank]
    body: Text = Field(description=f"Up to {LONGEST_BODY:,} characters, unless migrated")
    not_derivable: str = Field("", max_length=300)
    triggers: Annotated[list[WrittenClause], Listed] = []
    check: WrittenCheck | None = None
    evidence: Annotated[list[Evidence], Listed] = []
    origin: Annotated[Literal["model_initiated", "user_explicit"], AnyCase] = "user_explicit"
    replaces: str | None = None
    revisit_when: Annotated[list[Condition], Listed] = []
    review: Review = Field(default_factory=Review)
    created: str = ""
    updated: str = ""

    @property
    def live(self) -> bool:
        return self.status in LIVE

    @property
    def first_accepted(self) -> str:
        note = (self.review.model_extra or {}).get("accepted")
        return str(note.get("first_at") or note.get("at", "")) if isinstance(note, dict) else ""

    @property
    def archive_note(self) -> Fields:
        note = (self.review.model_extra or {}).get("archived")
        return note if isinstance(note, dict) else {}

    @property
    def disputes(self) -> list[Fields]:
        disputes = (self.review.model_extra or {}).get("disputes")
        return [each for each in disputes if isinstance(each, dict)] if isinstance(disputes, list) else []

    @model_validator(mode="after")
    def _keeps_the_rules(self, info: ValidationInfo) -> Self:
        if len(self.body) > LONGEST_BODY and not self.review.migrated:
            raise ValueError(
                Problem(f"has {len(self.body):,} characters", f"shorten it to {LONGEST_BODY:,}", "body")
            )
        if self.live and not self.not_derivable.strip() and not self.review.migrated:
            raise ValueError(
                Problem(
                    "a live memory must say why the code, tests and docs do not show it",
                    field="not_derivable",
                )
            )
        if self.live and not (self.triggers or self.check or info.context):
            raise ValueError(
                Problem("a live memory needs at least one, or it would never be delivered", field="triggers")
            )
        return self


def validate(fields: Fields, *, without_check: bool = False) -> Memory:
    if not without_check:
        return validated(Memory, fields)
    return validated(Memory, {**fields, "check": None}, context=bool(fields.get("check")))
