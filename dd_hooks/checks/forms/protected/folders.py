"""Looking for protected files in a folder."""

from __future__ import annotations

import os

from dd_hooks.checks.searching.patterns import Undecided
from dd_hooks.engine.globs import comparable
from dd_hooks.engine.keys import is_about

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Check

MOST_ENTRIES = 200_000


def protected_in(check: Check, root: str, folder: str) -> list[str]:
    """The first protected file in a folder."""
    name = comparable(folder)
    starts = [glob["folder"] for glob in check["touched"] if glob["folder"].startswith(name)]
    if any(name.startswith(glob["folder"]) and _goes_below(glob["text"], name) for glob in check["touched"]):
        starts = [folder]
    seen = 0
    for start in starts:
        for parent, _, files in os.walk(os.path.join(root, start)):
            prefix = os.path.join(parent, "")[len(root) + 1 :].replace(os.sep, "/")
            for file in sorted(files):
                if is_about(check, prefix + file):
                    return [prefix + file]
            if (seen := seen + len(files) + 1) > MOST_ENTRIES:
                raise Undecided(f"{folder} has more than {MOST_ENTRIES:,} files")
    return []


def may_hold(check: Check, folder: str) -> bool:
    name = comparable(folder)
    return any(
        glob["folder"].startswith(name)
        or (name.startswith(glob["folder"]) and _goes_below(glob["text"], name))
        for glob in check["touched"]
    )


def _goes_below(glob: str, folder: str) -> bool:
    return "**" in glob or glob.count("/") >= folder.count("/")
