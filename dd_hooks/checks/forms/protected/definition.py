from typing import Any

from dd_hooks.checks import keys
from dd_hooks.checks.definition import Definition, Given, files_text, refuse_cancelled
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
        check["enforce"] = check["enforce"] or "pause"

    def describe(self, given: Given) -> str:
        deeds, files = " or ".join(given.get("on", _CHANGES)), files_text(given, "if_touched")
        return f"A call that would {deeds} {files} is {LEVELS[given.get('enforce', 'pause')]}."


DEFINITIONS = (ProtectedDefinition(),)
