from typing import Any

from dd_hooks.checks.defining import keys
from dd_hooks.checks.defining.definition import Definition, Given, files_text, refuse_cancelled
from dd_hooks.checks.forms.protected import usual_level
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.levels import LEVELS

_CHANGES = ["edit", "write", "delete"]
_IF_TOUCHED = keys.Globs(
    "if_touched",
    "Protected files",
    example="migrations/**",
    description="Protected globs",
    flag="--protect",
    flag_help="Check: hands off these files. --on may have read, edit, write and delete.",
)


class ProtectedDefinition(Definition):
    name, key = "protected", "if_touched"
    title = "Protected files: hands off"
    own_keys = (_IF_TOUCHED, keys.ON, keys.NOT_PATHS)
    events = ("read", *_CHANGES)

    def prepare(self, check: Check, keys: Any) -> None:
        refuse_cancelled(keys, "if_touched", "not_paths")
        keys["on"] = keys["on"] or _CHANGES
        check["paths"] = check["touched"] = keys["if_touched"]
        check["not_paths"] = keys["not_paths"]

    def levels(self, given: Given) -> dict[str, str | None]:
        return {event: given.get("enforce") or usual_level(event) for event in given.get("on", _CHANGES)}

    def describe(self, given: Given) -> str:
        events_by_fate: dict[str, list[str]] = {}
        for event, level in self.levels(given).items():
            events_by_fate.setdefault(LEVELS[str(level)], []).append(event)
        (fate, events), *others = events_by_fate.items()
        sentence = f"A call that would {' or '.join(events)} {files_text(given, 'if_touched')} is {fate}"
        for fate, events in others:
            sentence += f", and one that would {' or '.join(events)} such a file is {fate}"
        return sentence + "."


DEFINITIONS = (ProtectedDefinition(),)
