"""A check in the words of the form, for someone who reads no TOML."""

from dd_hooks.checks.defining.keys import Choice
from dd_hooks.checks.forms.definitions import KEYS, definitions_of
from dd_hooks.memory.format.schema import WrittenCheck

CHECK_LABELS = {
    **{name: key.label for name, key in KEYS.items()},
    "say": "What the check says",
    "examples": "Examples",
    "violates": "An example that violates it",
    "passes": "An example that passes",
}


def check_in_words(check: WrittenCheck | None) -> list[tuple[str, list[str]]]:
    """Labels and entries. A form that has a sentence for itself needs only what it says."""
    if not check:
        return []
    rows = []
    for form in definitions_of(check.given):
        if form.describe(check.given):
            continue
        rows.append((form.title, list[str]()))
        for key in form.keys:
            value = check.given.get(key.name)
            if value and isinstance(key, Choice):
                rows.append((key.label, [key.options[value] or value]))
            elif value:
                rows.append((key.label, list(map(key.as_text, value)) if key.is_list else [value]))
    if check.examples:
        for name in ("violates", "passes"):
            samples = getattr(check.examples, name)
            rows.append((CHECK_LABELS[name], [samples] if isinstance(samples, str) else samples))
    return [*rows, (CHECK_LABELS["say"], [check.say])]
