"""The commands that a host runs."""

import os
from pathlib import Path

import click

from dd_hooks.cli.common import current_store
from dd_hooks.cli.sources import source_options
from dd_hooks.engine.errors import Invalid
from dd_hooks.history.sources import Sources
from dd_hooks.hook.entry import run
from dd_hooks.hosts import HOSTS
from dd_hooks.state.learning import LastLearning


@click.command()
@click.option(
    "--host", type=click.Choice(HOSTS), default="claude", show_default=True, help="Whose event it is."
)
@click.option(
    "--scope", default="local", help="Which registration this is, so that two answer an event once."
)
def hook(host: str, scope: str) -> None:
    """Answer one hook event from standard input. Always exits 0."""
    run(["--host", host, "--scope", scope])


@click.command()
@click.option(
    "--engram", is_flag=True, help="Only the mem_ tools, for a second registration under that name."
)
@click.option(
    "--learn", is_flag=True, help="Only the tools of `dd-hooks learn`, for an agent that you start."
)
@click.option("--plan", type=click.Path(path_type=Path), hidden=True)
@source_options
def mcp(engram: bool, learn: bool, plan: Path | None, sources: Sources) -> None:
    """Serve the MCP tools on standard input and output."""
    if (learn and engram) or (not learn and sources != Sources()):
        raise Invalid("--from, --mine and --since go with --learn, and --engram goes alone.")
    if learn:
        _serve_learning(plan, sources)
        return
    from dd_hooks.install.preloading import preload

    preload("dd_hooks.mcp.server")
    from dd_hooks.mcp.server import serve

    serve(only_engram=engram)


def _serve_learning(plan_file: Path | None, sources: Sources) -> None:
    from dd_hooks.learn.plan import Plan
    from dd_hooks.mcp.learn_tools import LearnTools
    from dd_hooks.mcp.server import serve_only

    plan = Plan.load(plan_file) if plan_file else Plan(root=os.getcwd(), sources=sources.absolute())
    os.chdir(plan.root)
    store = current_store()
    LastLearning(store.project).note_given(list(map(str, plan.sources.given)))
    serve_only(LearnTools(store, plan, plan_file).all())
