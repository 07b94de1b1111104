"""Topic keys, and the file that each one names."""

import os
import posixpath
import re
from functools import cache
from urllib.parse import quote, unquote

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.native import digest
from dd_hooks.state.files import names_in

_LONGEST_KEY, _LONGEST_NAME = 200, 200
_RESERVED_ON_WINDOWS = {
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)),
}
_KEYLESS = "@"  # a folder that no key can name, since `quote` escapes it
FIRST_ID = 10**11


def normalise(key: str) -> str:
    key = "-".join(key.lower().split())
    if len(key) > _LONGEST_KEY or not key.isprintable():
        raise Invalid(f"topic_key: should be at most {_LONGEST_KEY} printable characters")
    if key and {"", ".", ".."} & set(key.split("/")):
        raise Invalid(
            f"topic_key: {key!r} has an empty, `.` or `..` part; use a key such as sdd/my-change/spec"
        )
    return key


def is_sdd(key: str) -> bool:
    return key.startswith(("sdd/", "sdd-init/"))


def is_structured(key: str) -> bool:
    """Skills fetch these by key, and would take a near miss for the document itself."""
    return is_sdd(key) or key.startswith("odd/")


def id_for(*parts: str) -> int:
    """Twelve digits from a hash: every clone agrees, and no counter can hand one out on two branches."""
    return FIRST_ID + int(digest(*parts), 16) % (9 * FIRST_ID)


def file_of(key: str, document_id: int = 0) -> str:
    return f"{'/'.join(map(_file_name, key.split('/')))}.md" if key else f"{_KEYLESS}/{document_id}.md"


@cache  # a new key is compared with every name beside it
def key_of(file: str) -> str:
    return "-".join(spelled_key(file).split())


def folders_named(top: str, key: str) -> list[str]:
    """The folders under `top` that stand for a key, in any spelling, each with its closing slash."""
    found = [""]
    if not key:
        return found
    for part in key.split("/"):
        found = [
            f"{folder}{name}/"
            for folder in found
            for name in names_in(os.path.join(top, folder))
            if key_of(name) == part and os.path.isdir(os.path.join(top, folder, name))
        ]
    return found


def locate(top: str, key: str) -> str:
    """The file that has a key, or that should have it. A person may have named it with capitals or spaces."""
    usual = file_of(key)
    if os.path.lexists(os.path.join(top, usual)):
        return usual
    parent, _, last = key.rpartition("/")
    folders = folders_named(top, parent)
    for folder in folders:
        for name in names_in(os.path.join(top, folder)):
            if name.endswith(".md") and key_of(name) == last:
                return folder + name
    return folders[0] + file_of(last) if folders else usual


def spelled_key(file: str) -> str:
    return "" if posixpath.dirname(file) == _KEYLESS else unquote(file.removesuffix(".md")).lower()


def _file_name(part: str) -> str:
    name = quote(part, safe="")
    # Hidden files are skipped, Windows drops a last dot, and a folder `a.md` would be in the way of key `a`.
    if name.startswith(".") or name.endswith((".", ".md")):
        name = name.replace(".", "%2E")
    if name.partition(".")[0] in _RESERVED_ON_WINDOWS:
        name = f"%{ord(name[0]):02X}{name[1:]}"
    if len(name) > _LONGEST_NAME:
        raise Invalid("topic_key: has a part too long for a file name; shorten it")
    return name


def parse_id(typed: str) -> int | None:
    """A document's id, as people and Engram's skills write it."""
    match = re.fullmatch(r"\s*#?(?:obs_)?#?([0-9]{1,16})(?:\.0)?\s*", typed, re.IGNORECASE)
    return int(match[1]) if match else None
