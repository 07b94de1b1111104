"""Which release a memory needs, since a team's members and its CI do not upgrade on the same day."""

import re

from dd_hooks import __version__
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.globs import HOME
from dd_hooks.memory.format.schema import Fields, Memory

_RELEASE = re.compile(r"\d{1,6}(\.\d{1,6}){0,2}")


class NeedsUpgrade(Invalid):
    def __init__(self, release: str) -> None:
        super().__init__(upgrade_problem(release))
        self.release = release


def upgrade_problem(release: str) -> Problem:
    return Problem(f"it needs dd-hooks {release}, and this is {__version__}", "upgrade dd-hooks")


def in_order(release: str) -> tuple[int, ...]:
    return (*map(int, release.split(".")), 0, 0)[:3]


def later_release(fields: Fields) -> str:
    """The one that `review.requires` names, if that is later than this one."""
    review = fields.get("review")
    release = str(review.get("requires", "")) if isinstance(review, dict) else ""
    return release if _RELEASE.fullmatch(release) and in_order(release) > in_order(__version__) else ""


def needed_by(memory: Memory) -> str:
    """Return the first release that gets its check right, or nothing if every release does."""
    given = memory.check.given if memory.check else {}
    steps = [step for key in ("if_ran", "unless_ran", "before") for step in given.get(key, ())]
    if _needs_0_4(given, steps):
        return "0.4.0"
    if _needs_0_3(given, steps, memory):
        return "0.3.0"
    return ""


def _needs_0_4(given: Fields, steps: list[object]) -> bool:
    novelties = (
        given.keys() & {"unless_asked", "never"},
        any(isinstance(step, dict) and "input" in step for step in steps),
        "skip" in given and "if_changed" in given,
    )
    return any(novelties)


def _needs_0_3(given: Fields, steps: list[object], memory: Memory) -> bool:
    is_pattern = not given.keys() & {"if_changed", "if_touched"}
    novelties = (
        given.keys() & {"if_ran", "branches", "not_branches"},
        given.get("enforce") in ("watch", "deny"),
        any(isinstance(step, dict) for step in steps),
        "before" in given and "if_changed" not in given,
        {"commit", "pull_request", "reply"}.intersection(given.get("on", ())),
        any(glob.startswith(HOME) for glob in given.get("if_touched", ())),
        given and is_pattern and not memory.triggers,
    )
    return any(novelties)


def with_needed_release(fields: Fields, memory: Memory) -> Fields:
    review, release = fields.get("review") or {}, needed_by(memory)
    if later_release(fields) or review.get("requires", "") == release:
        return fields
    others = {key: value for key, value in review.items() if key != "requires"}
    return {**fields, "review": {**others, "requires": release} if release else others}
