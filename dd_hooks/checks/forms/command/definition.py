from typing import Any

from dd_hooks.checks.defining import keys
from dd_hooks.checks.defining.definition import Definition
from dd_hooks.checks.forms.command.judging import SCOPES
from dd_hooks.engine.compiled import Check


class CommandDefinition(Definition):
    name, key = "command", "if_command"
    title = "A command that must not be run"
    own_keys = (
        keys.ON,
        keys.Regex(
            "if_command",
            "Pattern of the command",
            hint=keys.JAVASCRIPT,
            example="git push.*--force",
            flag="--if-command",
            flag_help="Check: no command may match this.",
        ),
        keys.Regex(
            "unless_command",
            "Unless the command matches",
            flag="--unless-command",
            flag_help="Unless it matches this too.",
            is_exception=True,
        ),
        keys.WHEN,
    )
    events = ("run",)
    is_pattern = True
    narrowing = "narrow its pattern, or add an unless_command for the safe case only"

    def prepare(self, check: Check, keys: Any) -> None:
        check["required_literals"] = keys["if_command"]["required_literals"] or [""]

    def readings(self, keys: Any) -> list[Any]:
        return [{**keys, "scope": scope} for scope in SCOPES]


DEFINITIONS = (CommandDefinition(),)
