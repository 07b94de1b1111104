"""`health` and `maintain`."""

import os
import sys
from dataclasses import asdict
from itertools import groupby

import click

from dd_hooks.cli.common import (
    LEVEL_COLOURS,
    Exit,
    current_store,
    echo,
    echo_json,
    json_option,
    with_progress,
)
from dd_hooks.engine.text import counted, one_line
from dd_hooks.health.examine import examine
from dd_hooks.health.notes import usage_notes
from dd_hooks.health.upkeep import duplicate_pairs, idle_memories
from dd_hooks.memory.lifecycle import changing
from dd_hooks.memory.store import short_id


@click.command()
@click.option("--strict", is_flag=True, help="Exit 1 on any finding but a note, for CI.")
@json_option
def health(strict: bool, as_json: bool) -> None:
    """Find memories that are faulty, out of date, or can never fire."""
    findings = examine(current_store(), os.environ, lambda files: with_progress(files, "Reading files"))
    if as_json:
        echo_json({"findings": [asdict(finding) for finding in findings]})
    else:
        by_file = sorted(findings, key=lambda finding: finding.file)
        for (file, title), group in groupby(by_file, lambda finding: (finding.file, finding.title)):
            echo(f"{file}  {one_line(title)}".strip(), bold=True)
            for finding in group:
                echo(f"  {finding.level}: {one_line(str(finding))}", colour=LEVEL_COLOURS[finding.level])
        echo(f"{counted(len(findings), 'finding')}." if findings else "The store is healthy.")
    sys.exit(Exit.FOUND_PROBLEMS if strict and any(each.level != "note" for each in findings) else Exit.OK)


@click.command()
@click.option(
    "--archive", is_flag=True, help="Archive the idle ones that an agent wrote, except traps and rules."
)
@json_option
def maintain(archive: bool, as_json: bool) -> None:
    """List the memories that are never delivered or are unwelcome, and near duplicates."""
    store = current_store()
    idle, pairs = idle_memories(store), duplicate_pairs(store)
    notes = list(usage_notes(store, [store.load(each) for each in store.live()]))
    retiring = [each.summary["id"] for each in idle if not each.kept_because]
    if archive:
        with changing(store) as lifecycle:
            for memory_id in retiring:
                lifecycle.archive(lifecycle.get(memory_id), "it was never delivered")
    if as_json:
        rows = [
            {
                "id": e.summary["id"],
                "title": e.summary["title"],
                "sessions": e.sessions,
                "kept_because": e.kept_because,
            }
            for e in idle
        ]
        echo_json(
            {
                "idle": rows,
                "duplicates": [[a["id"], b["id"]] for a, b in pairs],
                "notes": list(map(asdict, notes)),
                "archived": retiring if archive else [],
            }
        )
        return
    for each in idle:
        fate = "archived" if archive else "--archive retires it"
        if each.kept_because:
            fate = f"only a suggestion, since {each.kept_because}"
        name = f'{short_id(each.summary["id"])} "{one_line(each.summary["title"])}"'
        echo(f"{name}: idle for {each.sessions} sessions; {fate}.")
    for first, second in pairs:
        command = f"dd-hooks merge {short_id(first['id'])} {short_id(second['id'])}"
        echo(f'"{one_line(first["title"])}" and "{one_line(second["title"])}" are much alike: {command}')
    for note in notes:
        echo(f'{short_id(note.memory)} "{one_line(note.title)}": {one_line(str(note))}.')
    if not (idle or pairs or notes):
        echo(f"None has been idle for {store.config.retire.after_sessions} sessions, or is a near duplicate.")
