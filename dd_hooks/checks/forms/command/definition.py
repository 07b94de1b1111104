from itertools import product
from typing import Any

from dd_hooks.checks.defining import keys
from dd_hooks.checks.defining.definition import Definition
from dd_hooks.checks.forms.command.judging import SCOPES, CommandForm
from dd_hooks.checks.forms.command.occasions import commands_shown_by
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
        """In each scope, the one that stops the least comes first."""
        return [
            {
                **keys,
                "scope": scope,
                "sees_messages": sees_messages,
                "is_literal": is_literal,
                "occasions": [],
            }
            for scope, sees_messages, is_literal in product(SCOPES, (False, True), (False, True))
        ]

    def learn_from_examples(self, check: Check, violates: list[str], passes: list[str]) -> None:
        keys = check["forms"][self.name]
        keys["occasions"] = commands_shown_by(CommandForm(check, keys), violates, passes)


DEFINITIONS = (CommandDefinition(),)
