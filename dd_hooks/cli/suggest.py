"""`suggest`: what past conversations teach."""

import os

import click

from dd_hooks.cli.common import current_store, echo, echo_json, json_option
from dd_hooks.cli.history import as_shown, withhold_option
from dd_hooks.cli.sources import open_history, source_options, transcripts_argument
from dd_hooks.engine.text import counted
from dd_hooks.history.sources import Sources
from dd_hooks.suggest import choosing as suggesting
from dd_hooks.suggest.wording import LEARN, NO_LEADS, lead_lines


@click.command()
@transcripts_argument
@source_options
@click.option("--add", is_flag=True, help="Store the drafts as candidates, for you to review.")
@withhold_option
@json_option
def suggest(sources: Sources, add: bool, withhold: bool, as_json: bool) -> None:
    """Find memories worth having in past conversations, git's history and the files.

    It reads the same conversations as `history`. It uses no model, and nothing leaves this machine.
    """
    store = current_store()
    with open_history(store.project, sources, may_be_empty=True) as history:
        conversations = counted(len(history.conversations), "conversation")
        echo(f"Reading {conversations}, git's history and the files.", err=True)
        leads = suggesting.suggest(store, as_shown(history, withhold), os.environ)
    if add:
        suggesting.add_as_candidates(store, leads)
    if as_json:
        echo_json([lead.as_json() for lead in leads])
        return
    for number, lead in enumerate(leads, 1):
        heading, *lines = lead_lines(number, lead, suggesting.drafted(store, lead))
        echo(f"\n{heading}", bold=True)
        echo("\n".join(lines))
    if not leads:
        echo(NO_LEADS)
        return
    if add:
        echo(
            f"\nAdded {counted(len(leads), 'candidate')}. Decide in `dd-hooks "
            "ui`, or by `dd-hooks accept TOPIC`:"
        )
        echo("\n".join(f"  {lead.draft['topic']}" for lead in leads))
    else:
        echo(
            "\n`dd-hooks suggest --add` stores these as candidates, and "
            "`dd-hooks ui` lets you edit and accept them."
        )
    echo(LEARN)
