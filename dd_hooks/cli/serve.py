"""The commands that a host runs."""

import click

from dd_hooks.hook.entry import run
from dd_hooks.hosts import HOSTS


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
def mcp(engram: bool) -> None:
    """Serve the MCP tools on standard input and output."""
    from dd_hooks.install.preloading import preload

    preload("dd_hooks.mcp.server")
    from dd_hooks.mcp.server import serve

    serve(only_engram=engram)
