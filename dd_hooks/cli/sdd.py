"""`sdd`: looking at spec-driven changes and their artifacts."""

import difflib
from datetime import datetime

import click

from dd_hooks.cli.common import current_library, current_project, echo, echo_json, json_option
from dd_hooks.cli.outcomes import echo_difference
from dd_hooks.engine.errors import Invalid
from dd_hooks.sdd.convention import SpecChange, all_changes, load_change
from dd_hooks.sdd.document import Document
from dd_hooks.sdd.keys import normalise, parse_id
from dd_hooks.sdd.library import Library


@click.group()
def sdd() -> None:
    """Look at spec-driven changes and their artifacts."""


def _summary(change: SpecChange) -> dict[str, object]:
    done, total = change.tasks
    return {
        "change": change.name,
        "artifacts": {kind: document.id for kind, document in change.artifacts.items()},
        "tasks": {"done": done, "total": total},
        "next_phase": change.next_phase,
        "problems": change.problems,
    }


def _echo_change(change: SpecChange) -> None:
    done, total = change.tasks
    state = f"next: {change.next_phase}" if change.next_phase else "archived"
    if total:
        state += f", {done} of {total} tasks done"
    echo(f"{change.name}  ({state})", bold=True)
    for kind, document in change.artifacts.items():
        echo(f"  #{document.id:<13} {kind}")
    for problem in change.problems:
        echo(f"  error: {problem}", colour="red")


def _change(name: str) -> SpecChange:
    change = load_change(current_project().root, normalise(name.removeprefix("sdd/").rstrip("/")))
    if not (change.artifacts or change.problems):
        raise Invalid(f"there is no change or artifact {name!r}. `dd-hooks sdd list` shows them.")
    return change


def _document(library: Library, reference: str) -> Document | None:
    if (number := parse_id(reference)) is not None:
        return library.get(number).document
    key = normalise(reference.rstrip("/"))
    return next((each.document for key in (key, f"sdd/{key}") for each in library.with_key(key)), None)


@sdd.command("list")
@json_option
def list_changes(as_json: bool) -> None:
    """List the changes, their artifacts and their next phases."""
    changes = all_changes(current_project().root)
    if as_json:
        echo_json(list(map(_summary, changes)))
        return
    for change in changes:
        _echo_change(change)
    if not changes:
        echo("No changes yet. An agent starts one by saving sdd/<change>/proposal with mem_save.")


@sdd.command()
@click.argument("what")
@json_option
def show(what: str, as_json: bool) -> None:
    """Print an artifact, given its id or key; or sum up a change, given its name."""
    is_a_change = what.isdecimal() and load_change(current_project().root, what).artifacts
    document = None if is_a_change else _document(current_library(), what)
    if document and as_json:
        fields = ("id", "title", "type", "project", "scope", "content")
        echo_json({"topic_key": document.key, **{name: getattr(document, name) for name in fields}})
    elif document:
        echo(document.content)
    elif as_json:
        echo_json(_summary(_change(what)))
    else:
        _echo_change(_change(what))


@sdd.command()
@click.argument("artifact")
@json_option
def history(artifact: str, as_json: bool) -> None:
    """Show the earlier texts of an artifact on this machine, as diffs. A deleted one is found by its id."""
    library, number = current_library(), parse_id(artifact)
    try:
        current = _document(library, artifact)
    except Invalid:
        if number is None:
            raise
        current = None
    versions = library.versions(current.id if current else number or 0)
    if not (versions or current):
        raise Invalid(f"there is no artifact {artifact!r}. `dd-hooks sdd list` shows them.")
    texts = [
        (datetime.fromtimestamp(each.updated).astimezone().isoformat(" ", "seconds"), each.content)
        for each in versions
    ]
    if as_json:
        replaced = [{"replaced": at, "content": text} for at, text in texts]
        echo_json([*replaced, {"replaced": None, "content": current.content}] if current else replaced)
        return
    following = [text for _, text in texts[1:]] + [current.content if current else ""]
    for (at, text), newer in zip(texts, following, strict=False):
        echo(f"Replaced {at}", bold=True)
        echo_difference(list(difflib.unified_diff(text.splitlines(), newer.splitlines(), lineterm=""))[2:])
    if not texts:
        echo("No earlier text on this machine. `git log -p` shows the committed ones.")


@sdd.command()
@click.argument("change")
@json_option
def lineage(change: str, as_json: bool) -> None:
    """List a change's artifacts in order, and whether its archive report cites each."""
    found = _change(change)
    rows = [(kind, found.artifacts[kind].id, cited) for kind, cited in found.lineage.items()]
    if as_json:
        echo_json([{"artifact": kind, "id": number, "cited": cited} for kind, number, cited in rows])
        return
    report = found.artifacts.get("archive-report")
    for kind, number, cited in rows:
        echo(
            f"#{number:<13} {kind}" + ("  (not cited by the archive report)" if report and not cited else "")
        )
    echo(f"#{report.id:<13} archive-report" if report else "Not archived yet.")
