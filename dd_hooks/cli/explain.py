"""`explain`."""

import os
from dataclasses import asdict

import click

from dd_hooks.cli.common import current_store, echo, echo_json, json_option
from dd_hooks.cli.outcomes import echo_problems
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import one_line
from dd_hooks.memory.store import short_id
from dd_hooks.simulate import explain as explaining
from dd_hooks.simulate.situation import SITUATIONS, Situation


@click.command()
@click.argument("memory", required=False)
@click.option("--prompt", metavar="TEXT", help="The person says this. With another event, just before it.")
@click.option("--read", "--path", metavar="PATH", help="The agent reads this file.")
@click.option("--edit", metavar="PATH", help="The agent edits this file.")
@click.option("--write", metavar="PATH", help="The agent writes this file.")
@click.option("--search", metavar="PATTERN", help="The agent searches for this.")
@click.option("--run", "--command", metavar="COMMAND", help="The agent runs this. It is only parsed.")
@click.option("--output", metavar="TEXT", help="A command prints this. --run may say which.")
@click.option("--reply", metavar="TEXT", help="The agent ends its turn with this.")
@click.option("--skill", metavar="NAME", help="The agent uses this skill.")
@click.option("--subagent", metavar="TYPE", help="The agent starts this subagent.")
@click.option(
    "--tool", metavar="NAME", help="The agent calls this tool. --text may give its arguments, as JSON."
)
@click.option(
    "--text", "--in", default="", help="What the edit or write puts in, or the folder to search in."
)
@click.option("--old", default="", help="The text that the edit replaces.")
@json_option
def explain(memory: str | None, text: str, old: str, as_json: bool, **events: str | None) -> None:
    """Show what an event would fire. Given a MEMORY too, show what keeps it silent."""
    if events["output"] is not None:
        text = events.pop("run") or text
    request = ""
    if sum(subject is not None for subject in events.values()) > 1:
        request = events.pop("prompt") or ""
    given = [(kind, subject) for kind, subject in events.items() if subject is not None]
    if len(given) != 1:
        raise Invalid(f"give one of {', '.join(f'--{kind}' for kind in SITUATIONS)}.")
    store = current_store(keep_index=False)
    situation = Situation(*given[0], text, old, request)
    result = explaining.explain(
        store, situation, os.getcwd(), os.environ, store.get(memory) if memory else None
    )
    echo_problems(store)
    if as_json:
        echo_json(asdict(result))
        return
    for action in result.actions:
        echo(
            f"{action['kind']:8}" + "  ".join(filter(None, [*action["paths"], one_line(action["text"], 80)]))
        )
    for verdict in result.fires:
        echo(f"\n{verdict.block}")
        echo(
            f"  -> {short_id(verdict.memory)} fires by triggers[{verdict.clause}] ({verdict.clause_text})",
            colour="green",
        )
        if verdict.early:
            echo(f"     on {verdict.reason}", colour="green")
    for verdict in result.silent:
        echo(f"\ntriggers[{verdict.clause}] ({verdict.clause_text})")
        echo(f"  -> silent because of `{verdict.field}`: {verdict.reason}", colour="yellow")
    for silence in result.silent_checks:
        echo("\ncheck")
        echo(f"  -> silent because of `{silence.field}`: {one_line(silence.reason)}", colour="yellow")
    obligations = [f'"{one_line(each["title"])}": {one_line(each["effect"])}' for each in result.obligations]
    watched = [f"Counted, and not sent: {report}" for report in result.watched]
    for line in filter(None, [*result.reports, *watched, result.decision_text, *obligations, result.note]):
        echo(f"\n{line}")
    if result.is_empty:
        echo("\nNothing fires." + (" Name a memory to see why it does not." if not memory else ""))
