"""`audit`: whether the rules were kept in past conversations."""

import click

from dd_hooks.audit import auditing
from dd_hooks.audit.wording import audit_lines, caveats, notes
from dd_hooks.cli.common import current_store, echo, echo_json, json_option, with_progress
from dd_hooks.cli.sources import open_history, source_options
from dd_hooks.engine.text import one_line
from dd_hooks.history.sources import Sources


@click.command()
@source_options
@click.option("--all", "lists_all", is_flag=True, help="List every hit, not only the latest three of a rule.")
@json_option
def audit(sources: Sources, lists_all: bool, as_json: bool) -> None:
    """Say how often each rule was broken in past conversations, before and since it went live."""
    store = current_store()
    with open_history(store.project, sources, may_be_empty=True) as history:
        result = auditing.audit(store, history, with_progress)
    if as_json:
        for note in notes(result):
            echo(one_line(note), err=True)
        for check in result.checks:
            for caveat in caveats(check):
                echo(one_line(f"{check.rule.loaded.memory.title}: {caveat}"), err=True)
        echo_json([check.as_json() for check in result.checks])
        return
    for line in audit_lines(result, None if lists_all else 3):
        echo(line)
    if not result.checks:
        echo("`dd-hooks learn` proposes some, and `dd-hooks add` writes one.")
    elif not result.conversations:
        echo("Work with an agent in this project, or name transcripts with --from.")
