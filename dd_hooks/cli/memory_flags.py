"""The flags that `add` and `edit` share, and the fields that they give."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import click

from dd_hooks.checks.defining.keys import BRANCHES, ENFORCE, NOT_BRANCHES, UNLESS_ASKED, Choice, Globs, Key
from dd_hooks.checks.forms.definitions import KEYS, named_by
from dd_hooks.cli.common import json_option
from dd_hooks.cli.editor import read_fields
from dd_hooks.engine.actions import KINDS
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import LABELS
from dd_hooks.memory.drafting import USUAL_EVENTS, usual_events
from dd_hooks.memory.format.schema import Fields

_ABOUT_EVENTS = (
    f"Events: {', '.join(KINDS)}. Default, by the first given: "
    + "; ".join(f"--{field[:-1]}: {events}" for field, events in USUAL_EVENTS.items())
    + "."
)
_FLAGGED_KEYS = sorted(
    (key for key in KEYS.values() if key.flag),
    key=lambda key: key in (BRANCHES, NOT_BRANCHES, UNLESS_ASKED, ENFORCE),
)


def _check_option(key: Key) -> Callable[[Any], Any]:
    if isinstance(key, Choice):
        return click.option(key.flag, key.name, type=click.Choice(list(key.options)), help=key.flag_help)
    return click.option(key.flag, key.name, multiple=key.is_list, metavar=key.metavar, help=key.flag_help)


_OPTIONS = [
    click.argument(
        "source", metavar="[FILE]", required=False, type=click.Path(dir_okay=False, allow_dash=True)
    ),
    click.option("--topic", help="area/subject. One memory is live on a topic. Default: kind/title."),
    click.option("--kind", type=click.Choice(list(LABELS), case_sensitive=False)),
    click.option("--title", help="What the agent reads first."),
    click.option("--body", help="What to do, and why."),
    click.option("--not-derivable", help="Why the code, tests and docs do not show it."),
    click.option("--on", multiple=True, help=_ABOUT_EVENTS),
    click.option(
        "--path", "paths", multiple=True, metavar="GLOB", help="Fire on these files, from the root."
    ),
    click.option("--symbol", "symbols", multiple=True, metavar="NAME", help="Fire on this identifier."),
    click.option("--command", "commands", multiple=True, metavar="WORDS", help="Fire on this command."),
    click.option("--keyword", "keywords", multiple=True, metavar="PHRASE", help="Fire on this phrase."),
    click.option("--not", "not_", multiple=True, metavar="PHRASE", help="Except with this phrase."),
    click.option("--not-path", "not_paths", multiple=True, metavar="GLOB", help="Except on these files."),
    click.option("--evidence", multiple=True, metavar="FILE", help="A file that bears it out."),
    *map(_check_option, _FLAGGED_KEYS),
    click.option(
        "--violates", multiple=True, metavar="TEXT", help="A pattern needs an example that violates it."
    ),
    click.option("--passes", multiple=True, metavar="TEXT", help="And one that passes."),
    click.option("--say", help="What the check tells the agent. Default: the title."),
    json_option,
]
_TRIGGER_FLAGS = ("paths", "symbols", "commands", "keywords")
_CHECK_FLAGS = (*(key.name for key in _FLAGGED_KEYS), "say")
_GLOB_FLAGS = ("paths", *(key.name for key in _FLAGGED_KEYS if isinstance(key, Globs)))


def memory_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def given_fields(source: str | None, flags: dict[str, Any], present: Fields) -> Fields:
    """Flags win over the file. `present` is what the memory has now."""
    if source and any(flags[name] for name in _GLOB_FLAGS) and not source.endswith(("-", ".json", ".toml")):
        raise Invalid(
            f"{source} is no JSON or TOML file. If the shell expanded a flag's glob, put the glob in quotes."
        )
    fields = read_fields(source) if source else {}
    fields.pop("source", None)  # as `show --json` adds it
    evidence = [
        {"type": "file", "path": os.path.abspath(path), "summary": path} for path in flags.pop("evidence")
    ]
    triggers = fields.get("triggers") or present.get("triggers") or []
    if check := _check(
        flags, fields.get("check") or present.get("check") or {}, has_triggers=bool(present.get("triggers"))
    ):
        check.setdefault("say", flags["title"] or fields.get("title") or present.get("title"))
        fields["check"] = check
    clause = {
        key.rstrip("_"): list(value) for key, value in flags.items() if isinstance(value, tuple) and value
    }
    fields |= {"triggers": [_clause(clause, triggers)]} if clause else {}
    fields |= {"evidence": evidence} if evidence else {}
    return fields | {key: value for key, value in flags.items() if isinstance(value, str)}


def _check(flags: dict[str, Any], present: object, *, has_triggers: bool) -> Fields:
    """Takes the check's flags out, and with no trigger to mean, --on, --path and --not-path too."""
    check = present if isinstance(present, dict) else {}
    given = {name: _value(name, value) for name in _CHECK_FLAGS if (value := flags.pop(name))}
    if examples := {name: list(value) for name in ("violates", "passes") if (value := flags.pop(name))}:
        given["examples"] = (check["examples"] if isinstance(check.get("examples"), dict) else {}) | examples
    events = _events(flags["on"])
    forms = named_by({**({} if has_triggers else check), **given, **({"on": events} if events else {})})
    if forms:
        shared = [name for name in ("on", "paths", "not_paths") if name in forms[0].key_names]
        if not any(flags[name] for name in _TRIGGER_FLAGS if name not in shared):
            given |= {name: list(value) for name in shared if (value := flags.pop(name))}
        if "on" in given:
            given["on"] = events
        elif forms[0].is_pattern and "on" not in check:
            given["on"] = list(forms[0].usual_events)
    return check | given if given else {}


def _value(name: str, typed: str | tuple[str, ...]) -> object:
    return typed if isinstance(typed, str) else list(map(KEYS[name].from_text, typed))


def _events(typed: Sequence[str]) -> list[str]:
    return " ".join(typed).replace(",", " ").split()


def _clause(given: Fields, written: object) -> Fields:
    """The trigger flags make one clause together, or change the named fields of the only one."""
    triggers = written if isinstance(written, list) else [written]
    if len(triggers) > 1:
        raise Invalid(
            f"triggers: flags cannot say which of its {len(triggers)} clauses to change; "
            "leave them out, and use your editor or a FILE."
        )
    if "on" in given:
        given["on"] = _events(given["on"])
    clause = triggers[0] if triggers else {"on": usual_events(given)}
    if not isinstance(clause, dict):
        raise Invalid("triggers[0]: should be a clause, with `on` and what to match.")
    return clause | given
