"""Which of a file's violations are the agent's, when others also changed the file."""

from __future__ import annotations

from dd_hooks.checks.violations.occurrences import BY_LINE, pair_off, unpaired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.checks.files.change import FileChange
    from dd_hooks.checks.violations.occurrences import Occurrence

_MOST_REWORDED = 200  # they are compared pair by pair


def blamed(
    find: Callable[[str], list[Occurrence]], changes: list[FileChange], current: str | None
) -> list[Occurrence]:
    """The violations in `current` that `changes` introduced. Whatever lies between them, others did."""
    found: dict[str | None, list[Occurrence]] = {}

    def violations(text: str | None) -> list[Occurrence]:
        if text not in found:
            found[text] = [] if text is None else find(text)
        return found[text]

    if not changes or not violations(current):
        return []
    baseline = last = violations(changes[0].before)
    set_aside: list[Occurrence] = []
    for change in changes:
        baseline = _after_others(baseline, last, violations(change.before), set_aside)
        for old, new in change.from_git:
            arrived = unpaired(set_aside, unpaired(violations(old), violations(new), BY_LINE), BY_LINE)
            fresh = unpaired(violations(change.before), violations(change.after), BY_LINE)
            baseline = baseline + list(pair_off(arrived, unpaired(baseline, fresh, BY_LINE), BY_LINE))
        last = violations(change.after)
    return unpaired(_after_others(baseline, last, violations(current), set_aside), violations(current))


def _after_others(
    baseline: list[Occurrence], last: list[Occurrence], now: list[Occurrence], set_aside: list[Occurrence]
) -> list[Occurrence]:
    """The baseline once others have turned `last` into `now`.

    `set_aside` collects the agent's violations that they took away: one that returns, as after a stash and a
    pop, is still the agent's.
    """
    if now is last:
        return baseline
    inherited = pair_off(baseline, last)
    ancestors = _descent(last, now)
    survivors = set(ancestors.values())
    returned = pair_off(set_aside, [v for v in now if v not in ancestors], BY_LINE)
    back = set(returned.values())
    set_aside[:] = [v for v in set_aside if v not in back]
    set_aside += [v for v in last if v not in inherited and v not in survivors]
    theirs = [v for v in now if v not in returned and (v not in ancestors or ancestors[v] in inherited)]
    still_present = set(inherited.values())
    return theirs + [v for v in baseline if v not in still_present]


def _descent(last: list[Occurrence], now: list[Occurrence]) -> dict[Occurrence, Occurrence]:
    """Pair lines that are the same, or that a formatter requoted or wrapped."""
    pairs = pair_off(last, now, BY_LINE)
    used = set(pairs.values())
    gone = {v: _letters(v) for v in [v for v in last if v not in used][:_MOST_REWORDED]}
    for violation in [v for v in now if v not in pairs][:_MOST_REWORDED]:
        letters = _letters(violation)
        for old, old_letters in gone.items():
            is_a_part = letters in old_letters or old_letters in letters
            if is_a_part and bool(letters) == bool(old_letters):
                pairs[violation] = old
                del gone[old]
                break
    return pairs


def _letters(violation: Occurrence) -> str:
    return "".join(filter(str.isalnum, violation.line[:500]))
