"""`add` and `edit`."""

import os
import sys
from functools import partial
from typing import Any

import click

from dd_hooks import capture
from dd_hooks.cli.aftermath import follow_up
from dd_hooks.cli.common import actor, current_store
from dd_hooks.cli.editor import has_editor, in_editor, read_fields
from dd_hooks.cli.memory_flags import given_fields, memory_options
from dd_hooks.cli.outcomes import echo_outcome
from dd_hooks.engine.errors import Invalid
from dd_hooks.memory.drafting import canonical, defaults_that_follow
from dd_hooks.memory.format.schema import CONTENT, Fields
from dd_hooks.memory.format.toml_form import changes_in, to_toml
from dd_hooks.memory.journal import Outcome
from dd_hooks.memory.lifecycle import Lifecycle, changing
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


@click.command()
@memory_options
@click.option("--candidate", is_flag=True, help="Leave it for review instead of making it live.")
@click.option(
    "--cite", "cites", multiple=True, metavar="REF", help="A moment in history that shows the need."
)
@click.option("--source", "rule", metavar="FILE:LINE", help="The instruction that it enforces.")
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
    cites: tuple[str, ...],
    rule: str | None,
    package: str | None,
    personal: bool,
    all_projects: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Write a memory, from flags, a JSON or TOML FILE (- for stdin), or your editor.

    On a topic that has a live memory, the new one supersedes it. The trigger flags make one clause, which
    fires when all of them match. For more clauses or a pattern, use a FILE or the editor.
    With --cite or --source it is tried on history, and is always a candidate; it replaces one that you added
    that way today on the same topic.
    """
    store = current_store()
    if (personal and package) or (all_projects and not personal):
        raise Invalid("give --package, or --personal, or --personal with --all-projects.")
    if personal:
        home = personal_source(store.project, everywhere=all_projects)
    else:
        home = store.package(package) if package else store.nearest()

    def save(fields: Fields) -> capture.Captured:
        if cites or rule:
            from dd_hooks.learn.adding import add_learned

            return add_learned(store, fields, list(cites), _file_and_line(rule), os.environ, actor(), home)
        return capture.add(
            store, {"kind": "fact", **fields}, os.environ, by=actor(), as_candidate=candidate, source=home
        )

    fields = given_fields(source, flags, {})
    if not fields and not source and not sys.stdin.isatty():
        fields = read_fields("-")
    if not fields and (source or not has_editor()):
        raise Invalid("give the memory in flags, in a file, or on standard input. See `dd-hooks add --help`.")
    captured = save(fields) if fields else in_editor(_TEMPLATE, save, "dd-hooks add")
    echo_outcome("Added", captured.outcome, as_json, captured.warnings)
    follow_up(store, captured.outcome)


def _file_and_line(rule: str | None) -> tuple[str, int] | None:
    if rule is None:
        return None
    file, _, line = rule.rpartition(":")
    if not (file and line.isdecimal()):
        raise Invalid(f"--source: {rule!r} should be a file and a line, such as CLAUDE.md:12.")
    return os.path.abspath(file) if os.path.exists(file) else file, int(line)


@click.command()
@click.argument("memory")
@memory_options
@click.option(
    "--rehash", is_flag=True, help="Record that the memory still holds for its evidence as it is now."
)
def edit(memory: str, source: str | None, rehash: bool, as_json: bool, **flags: Any) -> None:
    """Change a memory in your editor, or replace the fields that flags or a FILE give.

    Where a rule's `say` and body only repeat its title, they follow it.
    """
    store = current_store()
    loaded = store.get(memory)
    has_say_flag = bool(flags["say"])

    def change(changes: Fields, lifecycle: Lifecycle) -> Outcome:
        is_say_given = has_say_flag or bool(source and "check" in changes)
        changes = changes | defaults_that_follow(loaded.fields, changes, is_say_given=is_say_given)
        current = lifecycle.get(loaded.memory.id)
        if any(current.fields.get(key) != loaded.fields.get(key) for key in (*changes, "status")):
            lifecycle.get(loaded.memory.id, version=loaded.version)  # which refuses
        outcome = lifecycle.edit(current, changes)
        if not rehash:
            return outcome
        confirmed = lifecycle.rehash(outcome.memory).memory
        return Outcome(confirmed, [(current, confirmed)] if confirmed.fields != current.fields else [])

    def save(changes: Fields) -> Outcome:
        with changing(store, by=actor()) as lifecycle:
            return lifecycle.atomically(partial(change, changes))

    given = given_fields(source, flags, canonical(loaded.fields, loaded.memory))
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
    follow_up(store, outcome)
