"""A mistake that a person or an agent can mend, as opposed to a bug."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Problem:
    """It becomes a sentence only where it is shown."""

    cause: str
    remedy: str = ""
    field: str = ""  # such as triggers[0].paths
    place: str = ""  # the file, or whatever else holds the field

    @property
    def key(self) -> str:
        """The top-level key that the field is under."""
        return self.field.partition(".")[0].partition("[")[0]

    def __str__(self) -> str:
        statement = ": ".join(filter(None, (self.place, self.field, self.cause)))
        return f"{statement}; {self.remedy}" if self.remedy else statement


class Invalid(Exception):
    def __init__(self, *problems: Problem | str) -> None:
        self.problems = [Problem(each) if isinstance(each, str) else each for each in problems]
        super().__init__("\n".join(map(str, problems)))

    def within(self, place: str) -> Invalid:
        return Invalid(*(replace(problem, place=place) for problem in self.problems))


def in_one_line(problems: list[Problem]) -> str:
    return "; ".join(map(str, problems))


@contextmanager
def in_field(field: str) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        raise Invalid(*(replace(problem, field=field) for problem in error.problems)) from None
