"""Turns as the person sees them."""

from dd_hooks.history.steps import Step


def with_final_ends(steps: list[Step]) -> list[Step]:
    """Without the ends after which the agent went on unasked, as when a hook sent it back."""
    kept, goes_on = [], dict[str, bool]()  # by agent
    for step in reversed(steps):
        row = step.row
        if row.kind in ("call", "reply"):
            goes_on[row.agent] = True
        elif row.kind == "prompt":
            goes_on[row.agent] = False
        if not (row.kind == "turn_end" and goes_on.get(row.agent)):
            kept.append(step)
    return kept[::-1]
