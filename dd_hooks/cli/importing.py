"""`import` and `migrate`."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from dd_hooks.cli.common import Exit, current_library, current_store, echo, echo_json, json_option
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import one_line
from dd_hooks.importers.batch import Converted, store_all
from dd_hooks.importers.rule_files import root_instructions, rule_files
from dd_hooks.importers.rules import LEARN, RuleImporter
from dd_hooks.importers.v1 import convert_atom, unconverted, v1_files
from dd_hooks.memory.repository import Repository
from dd_hooks.sdd.engram import Imported, import_engram

dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would happen, and write nothing.")


def _as_json_object(each: Converted | Imported) -> dict[str, object]:
    fields: dict[str, object] = {"source": each.source, "result": each.result, "detail": each.detail}
    if isinstance(each, Converted):
        fields["memories"] = [draft.fields for draft in each.drafts]
    return fields


def _report(
    results: Sequence[Converted | Imported], as_json: bool, dry_run: bool, if_added: str, if_none: str
) -> None:
    counts = Counter(each.result for each in results)
    if as_json:
        echo_json(list(map(_as_json_object, results)))
        return
    for each in results:
        line = f"{each.result:8}{one_line(each.source)}: {one_line(each.detail)}".removesuffix(": ")
        echo(line, colour="yellow" if each.result == "skipped" else None)
    echo(", ".join(f"{count} {result}" for result, count in counts.items()) + "." if results else if_none)
    if counts["added"]:
        echo("That was a dry run: nothing was written." if dry_run else if_added)


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--engram", is_flag=True, help="PATHS are Engram exports or databases. Default: ~/.engram/engram.db."
)
@click.option("--project", help="With --engram: whose observations to take.")
@dry_run_option
@json_option
def import_files(
    paths: tuple[Path, ...], engram: bool, project: str | None, dry_run: bool, as_json: bool
) -> None:
    """Turn other tools' rule files into candidates; by default, all in the project."""
    if engram:
        library, sources = current_library(), paths or [Path.home() / ".engram/engram.db"]
        found = [each for path in sources for each in import_engram(library, path, project, dry_run=dry_run)]
        _report(
            found, as_json, dry_run, "`dd-hooks sdd list` shows the changes.", "There are no observations."
        )
        return
    if project:
        raise Invalid("--project goes with --engram.")
    store = current_store()
    repository, given = Repository(store.project, os.environ), list(paths)
    results = store_all(
        store, rule_files(repository, given), RuleImporter(store, given).convert, dry_run=dry_run
    )
    next_step = "Each needs a reason why the code does not show it: review them with `dd-hooks ui`."
    _report(
        results,
        as_json,
        dry_run,
        next_step,
        "No rule files of Claude Code, Cursor, Copilot, Kiro or hookify, and no subfolder's AGENTS.md.",
    )
    for name in [] if given else root_instructions(repository)[:1]:
        echo(f"{name} always applies, and stays where it is. {LEARN}.", err=as_json)


@click.command()
@dry_run_option
@json_option
def migrate(dry_run: bool, as_json: bool) -> None:
    """Convert a DeltaDictum v1 store. Exits 1 if a file could not be converted."""
    store = current_store()
    results = store_all(store, v1_files(store.root), partial(convert_atom, store), dry_run=dry_run)
    if results:
        results += unconverted(store.root)
    next_step = (
        "The originals are untouched. `dd-hooks ui` walks you through the missing not_derivable fields."
    )
    _report(results, as_json, dry_run, next_step, "No v1 files in .dd/atoms, candidates, archive or legacy.")
    sys.exit(Exit.FOUND_PROBLEMS if any(each.result == "skipped" for each in results) else Exit.OK)
