"""One document, and its form on disk: TOML front matter, then the content exactly as it was given."""

import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import has_conflict_markers
from dd_hooks.sdd.keys import id_for, key_of, spelled_key
from dd_hooks.state.files import MIB, Unreadable, read_inside

LARGEST_CONTENT = 5 * MIB
_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*\r?\n(.*?)^\+\+\+[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)
_QUOTES_MARKERS = "quotes_conflict_markers"


@dataclass
class Document:
    id: int
    key: str
    title: str
    content: str
    type: str = "manual"
    project: str = ""  # empty when none was named: it then answers to any name
    scope: str = "project"
    created: str = ""
    updated: float = 0  # the file's time. In the front matter it would make every merge a conflict
    extra: dict[str, Any] = field(default_factory=dict)

    def serialise(self) -> bytes:
        import tomli_w

        known = {"id": self.id, "title": self.title, "topic_key": self.key, "type": self.type}
        known |= {"project": self.project, "created": self.created}
        known[_QUOTES_MARKERS] = has_conflict_markers(self.content)
        fields = {key: value for key, value in known.items() if value} | self.extra
        return f"+++\n{tomli_w.dumps(fields)}+++\n{self.content}".encode()


def parse(content: bytes, file: str, scope: str = "project") -> Document:
    """The file's place decides its key, so a file that is written or moved by hand needs no front matter.

    An earlier version has no place, and gives its key itself.
    """
    try:
        text = content.decode("utf-8-sig")
    except UnicodeError:
        raise Invalid("is not UTF-8 text; save it as UTF-8") from None
    match = _FRONT_MATTER.match(text)
    if has_conflict_markers(match[1] if match and _QUOTES_MARKERS in match[1] else text):
        raise Invalid("has git conflict markers; finish the merge")
    try:
        fields = tomllib.loads(match[1]) if match else {}
    except (ValueError, RecursionError) as error:
        raise Invalid(f"has front matter that is not valid TOML: {error}") from None
    key = key_of(file) if file else str(fields.get("topic_key", ""))
    document_id = fields.pop("id", id_for(scope, spelled_key(file) or file))
    if type(document_id) is not int or not 0 < document_id < 2**53:
        raise Invalid("id: should be a positive whole number; remove it to have one assigned")
    defaults = {"title": key, "type": "manual", "project": "", "created": ""}
    title, kind, project, created = (str(fields.pop(name, default)) for name, default in defaults.items())
    extra = {name: value for name, value in fields.items() if name not in ("topic_key", _QUOTES_MARKERS)}
    body = text[match.end() :] if match else text
    return Document(document_id, key, title, body, kind, project, scope, created, extra=extra)


def document_files(top: str, folder: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """These are the files under a folder that are meant as documents, each by its path from `top`."""
    try:
        with os.scandir(os.path.join(top, folder)) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from document_files(top, f"{folder}{entry.name}/")
        elif entry.name.lower().endswith((".md", ".markdown", ".mdx", ".txt")):
            yield folder + entry.name, entry


def read(root: str, folder: str, file: str, scope: str = "project") -> Document | None:
    """Raises Invalid, naming the file."""
    path = f"{folder}/{file}"
    try:
        if not file.endswith(".md"):
            raise Invalid("is not read, since its name does not end in .md; rename it")
        content = read_inside(root, path, LARGEST_CONTENT + MIB)
        if content is None:
            return None
        document = parse(content, file, scope)
        document.updated = os.path.getmtime(os.path.join(root, path))
    except FileNotFoundError:
        return None
    except (Invalid, Unreadable) as error:
        raise Invalid(f"{path} {error}") from None
    return document
