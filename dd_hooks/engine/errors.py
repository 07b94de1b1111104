"""A mistake that a person or an agent can mend, as opposed to a bug."""

from __future__ import annotations


class Invalid(Exception):
    """Each problem is one line that names the field and the remedy."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = list(problems)

    def within(self, place: str) -> Invalid:
        return Invalid(*(f"{place}: {problem}" for problem in self.problems))
