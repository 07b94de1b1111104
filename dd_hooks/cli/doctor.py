"""`doctor`."""

import sys
from dataclasses import asdict

import click

from dd_hooks.cli.common import LEVEL_COLOURS, Exit, echo, echo_json, json_option, project_here
from dd_hooks.install.diagnosis import diagnose


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Test the installation, and say how to mend what is wrong. Exits 1 on an error."""
    verdicts = list(diagnose(project_here()))
    if as_json:
        echo_json([asdict(verdict) for verdict in verdicts])
    else:
        for verdict in verdicts:
            echo(f"{verdict.level:8}{verdict.message}", colour=LEVEL_COLOURS.get(verdict.level))
    sys.exit(Exit.FOUND_PROBLEMS if any(verdict.level == "error" for verdict in verdicts) else Exit.OK)
