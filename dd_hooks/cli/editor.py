"""Letting a person write in their editor until the text is valid, without ever losing it."""

import os
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from dd_hooks.engine.errors import Invalid
from dd_hooks.memory.format.schema import Fields
from dd_hooks.memory.format.toml_form import changes_in, from_toml, to_toml
from dd_hooks.memory.refusals import Conflict
from dd_hooks.state.files import MIB
from dd_hooks.state.folder import data_folder
from dd_hooks.state.json_files import parse_object

Result = TypeVar("Result")
_ERROR = "# ERROR: "
_MOST_ROUNDS = 20


def has_editor() -> bool:
    return bool(sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR"))


def read_fields(source: str) -> Fields:
    """JSON or TOML, from a file or, for `-`, standard input."""
    with click.open_file(source, "rb") as file:
        content = file.read(MIB + 1)
    try:
        if len(content) > MIB:
            raise Invalid("is larger than 1 MiB; a memory is much smaller")
        is_toml = source.endswith(".toml") or not (source.endswith(".json") or b"{" in content.lstrip()[:4])
        return from_toml(_text(content)) if is_toml else parse_object(content)
    except Invalid as error:
        raise error.within("standard input" if source == "-" else source) from None


def in_editor(original: str, save: Callable[[Fields], Result], retry: str) -> Result:
    """Reopen with the error on top until `save` succeeds. Leaving the text unchanged gives up."""
    drafts, name = data_folder(os.environ) / "drafts", f"{uuid.uuid4().hex[:8]}.toml"
    drafts.write(name, original.encode())
    draft, problems = Path(drafts.file(name)), []
    for attempt in range(_MOST_ROUNDS):
        shown = draft.read_bytes()
        try:
            click.edit(filename=str(draft))
            if attempt and draft.read_bytes() == shown:
                break
            lines = _text(draft.read_bytes()).splitlines(keepends=True)
        except (click.ClickException, Invalid) as error:
            problems = [str(error)]
            break
        text = "".join(line for line in lines if not line.startswith(_ERROR))
        try:
            result = save(from_toml(text))
        except Invalid as error:
            problems = list(map(str, error.problems))
            if isinstance(error, Conflict):
                # A retry replaces every field in the draft, which would undo the rest of the other edit.
                changes = changes_in(from_toml(text), from_toml(original))
                drafts.write(name, to_toml(changes, tuple(changes)).encode())
                removed = [key for key, value in changes.items() if value is None]
                problems += [f"a draft cannot hold a removal, so remove `{key}` again." for key in removed]
                break
            notes = "".join(f"{_ERROR}{line}\n" for problem in problems for line in problem.splitlines())
            drafts.write(name, (notes + text).encode())
        else:
            drafts.remove(name)
            return result
    raise Invalid(*problems, f"nothing was saved. Your text is in {draft}; mend it and run: {retry} {draft}")


def _text(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeError:
        raise Invalid("is not UTF-8 text; save it as UTF-8") from None
