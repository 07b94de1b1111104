"""`add` and `edit`."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

import click

from dd_hooks.cli.common import actor, current_store, json_option
from dd_hooks.cli.editor import has_editor, in_editor, read_fields
from dd_hooks.cli.outcomes import echo_outcome
from dd_hooks.engine.actions import KINDS
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import LABELS
from dd_hooks.memory import capture
from dd_hooks.memory.drafting import USUAL_EVENTS, canonical, usual_events
from dd_hooks.memory.format.schema import CONTENT, Fields
from dd_hooks.memory.format.toml_form import changes_in, to_toml
from dd_hooks.memory.journal import Outcome
from dd_hooks.memory.lifecycle import changing
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.sourcing import personal_source
from dd_hooks.memory.store import short_id

_TEMPLATE = """\
topic = ""  # area/subject
kind = "trap"  # trap, decision, failed_approach, procedure or fact
title = ""
body = \"\"\"
\"\"\"
not_derivable = ""  # why the code, tests and docs do not show it

[[triggers]]
on = ["read", "edit"]  # prompt, read, edit, write, search, run or output
paths = []  # and any of symbols, commands, keywords, not, not_paths

# [check]
# on = ["edit", "write"]
# paths = ["src/**"]
# if_content = 'a regular expression'
# say = ""
# examples = { violates = "", passes = "" }
"""
_ABOUT_EVENTS = (
    f"Events: {', '.join(KINDS)}. Default, by the first given: "
    + "; ".join(f"--{field[:-1]}: {events}" for field, events in USUAL_EVENTS.items())
    + "."
)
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
    click.option(
        "--if-changed", multiple=True, metavar="GLOB", help="Check: a change here calls for something."
    ),
    click.option("--unless-ran", multiple=True, metavar="WORDS", help="That something is running this."),
    click.option("--unless-changed", multiple=True, metavar="GLOB", help="Or it is changing one of these."),
    click.option("--before", multiple=True, metavar="WORDS", help="Pause this command until then."),
    click.option(
        "--protect",
        "if_touched",
        multiple=True,
        metavar="GLOB",
        help="Check: hands off these files. --on may have read, edit, write and delete.",
    ),
    click.option("--enforce", type=click.Choice(["report", "pause", "ask"]), help="How firm the check is."),
    click.option("--say", help="What the check tells the agent. Default: the title."),
    json_option,
]
_TRIGGER_FLAGS = ("paths", "symbols", "commands", "keywords")
_CHECK_FLAGS = ("if_changed", "unless_ran", "unless_changed", "before", "if_touched", "enforce", "say")


def _memory_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def _given(source: str | None, flags: dict[str, Any], present: Fields) -> Fields:
    """Flags win over the file. `present` is what the memory has now."""
    if (
        source
        and any(flags[name] for name in ("paths", "if_changed", "unless_changed", "if_touched"))
        and not source.endswith(("-", ".json", ".toml"))
    ):
        raise Invalid(
            f"{source} is no JSON or TOML file. If the shell expanded a flag's glob, put the glob in quotes."
        )
    fields = read_fields(source) if source else {}
    fields.pop("source", None)  # as `show --json` adds it
    evidence = [
        {"type": "file", "path": os.path.abspath(path), "summary": path} for path in flags.pop("evidence")
    ]
    if check := _check(
        flags, fields.get("check") or present.get("check") or {}, has_triggers=bool(present.get("triggers"))
    ):
        check.setdefault("say", flags["title"] or fields.get("title") or present.get("title"))
        fields["check"] = check
    clause = {
        key.rstrip("_"): list(value) for key, value in flags.items() if isinstance(value, tuple) and value
    }
    fields |= {"triggers": [_clause(clause, present.get("triggers", ()))]} if clause else {}
    fields |= {"evidence": evidence} if evidence else {}
    return fields | {key: value for key, value in flags.items() if isinstance(value, str)}


def _check(flags: dict[str, Any], present: object, *, has_triggers: bool) -> Fields:
    """Takes the check's flags out. Where there is no trigger to mean, --on and --not-path are the check's."""
    given = {name: value for name in _CHECK_FLAGS if (value := flags.pop(name))}
    check = present if isinstance(present, dict) else {}
    names_files = {"if_changed", "if_touched"} & (given.keys() | (set() if has_triggers else check.keys()))
    if names_files and not any(flags[name] for name in _TRIGGER_FLAGS):
        given |= {name: value for name in ("on", "not_paths") if (value := flags.pop(name))}
    if "on" in given:
        given["on"] = _events(given["on"])
    changes = {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}
    return check | changes if changes else {}


def _events(typed: Sequence[str]) -> list[str]:
    return " ".join(typed).replace(",", " ").split()


def _clause(given: Fields, triggers: Sequence[Fields]) -> Fields:
    """The trigger flags make one clause together, or change the named fields of the only one."""
    if len(triggers) > 1:
        raise Invalid(
            f"triggers: flags cannot say which of its {len(triggers)} clauses to change; "
            "leave them out to use your editor, or give a FILE."
        )
    if "on" in given:
        given["on"] = _events(given["on"])
    return (triggers[0] if triggers else {"on": usual_events(given)}) | given


@click.command()
@_memory_options
@click.option("--candidate", is_flag=True, help="Leave it for review instead of making it live.")
@click.option(
    "--package",
    metavar="FOLDER",
    help="Keep it in this package. Default: the one you are in, if it has a store.",
)
@click.option("--personal", is_flag=True, help="Keep it to yourself, outside git.")
@click.option("--all-projects", is_flag=True, help="With --personal: for every project, not only this one.")
def add(
    source: str | None,
    candidate: bool,
    package: str | None,
    personal: bool,
    all_projects: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Write a memory, from flags, a JSON or TOML FILE (- for stdin), or your editor.

    On a topic that has a live memory, the new one supersedes it. The trigger flags make one clause, which
    fires when all of them match. For more clauses or a pattern, use a FILE or the editor.
    """
    store = current_store()
    if (personal and package) or (all_projects and not personal):
        raise Invalid("give --package, or --personal, or --personal with --all-projects.")
    if personal:
        home = personal_source(store.project, everywhere=all_projects)
    else:
        home = store.package(package) if package else store.nearest()

    def save(fields: Fields) -> capture.Captured:
        return capture.add(
            store, {"kind": "fact", **fields}, os.environ, by=actor(), as_candidate=candidate, source=home
        )

    fields = _given(source, flags, {})
    if not fields and not source and not sys.stdin.isatty():
        fields = read_fields("-")
    if not fields and (source or not has_editor()):
        raise Invalid("give the memory in flags, in a file, or on standard input. See `dd-hooks add --help`.")
    captured = save(fields) if fields else in_editor(_TEMPLATE, save, "dd-hooks add")
    echo_outcome("Added", captured.outcome, as_json, captured.warnings)


@click.command()
@click.argument("memory")
@_memory_options
@click.option(
    "--rehash", is_flag=True, help="Record that the memory still holds for its evidence as it is now."
)
def edit(memory: str, source: str | None, rehash: bool, as_json: bool, **flags: Any) -> None:
    """Change a memory in your editor, or replace the fields that flags or a FILE give."""
    store = current_store()
    loaded = store.get(memory)

    def save(changes: Fields) -> Outcome:
        with changing(store, by=actor()) as lifecycle:
            outcome = lifecycle.edit(lifecycle.get(loaded.memory.id, version=loaded.version), changes)
            if not rehash:
                return outcome
            confirmed = lifecycle.rehash(outcome.memory).memory
            return Outcome(confirmed, [(loaded, confirmed)] if confirmed.fields != loaded.fields else [])

    given = _given(source, flags, canonical(loaded.fields, loaded.memory))
    changes = {
        key: value for key, value in given.items() if key in CONTENT or loaded.fields.get(key) != value
    }
    if changes or source or rehash:
        outcome = save(changes)
    elif has_editor():
        retry = f"dd-hooks edit {short_id(loaded.memory.id)}"
        outcome = in_editor(to_toml(loaded.fields), lambda new: save(changes_in(new, loaded.fields)), retry)
    else:
        raise Invalid("there is no terminal for an editor; give the changes in flags or a file.")
    warnings = capture.warnings_about(store, outcome.memory, Repository(store.project, os.environ))
    echo_outcome("Edited", outcome, as_json, warnings)
