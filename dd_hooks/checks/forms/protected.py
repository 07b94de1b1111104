"""`if_touched`: files that a call must not name."""

from __future__ import annotations

import os

from dd_hooks.checks.form import Finding, Form
from dd_hooks.checks.patterns import Undecided
from dd_hooks.engine.globs import comparable, matches_any
from dd_hooks.engine.text import some_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check


_MOST_ENTRIES = 200_000  # of a folder that is being removed


class Protected(Form):
    def prepare(self, check: Check) -> None:
        check["touched"] = check["paths"]
        check["on"] = check["on"] or ["edit", "write", "delete"]
        check["enforce"] = check["enforce"] or "pause"

    def in_call(self, check: Check, planned: PlannedCall) -> list[Finding]:
        touched = []
        for kind, path in planned.touches():
            if kind in check["on"] and path.endswith("/"):
                touched += _protected_in(check, planned.project.root, path.removeprefix("/"))
            elif kind in check["on"] and _protects(check, path):
                touched.append(path)
        paths = list(dict.fromkeys(touched))
        return [Finding(check, some_of(paths, 3), paths[0])] if paths else []

    def in_sample(self, check: Check, sample: str) -> list[Finding]:
        """The sample is a path."""
        return [Finding(check, sample)] if _protects(check, sample.strip()) else []


def _protects(check: Check, path: str) -> bool:
    return matches_any(check["touched"], path) and not matches_any(check["not_paths"], path)


def _protected_in(check: Check, root: str, folder: str) -> list[str]:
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
                if _protects(check, prefix + file):
                    return [prefix + file]
            if (seen := seen + len(files) + 1) > _MOST_ENTRIES:
                raise Undecided(f"{folder} has more than {_MOST_ENTRIES:,} files")
    return []


def _goes_below(glob: str, folder: str) -> bool:
    return "**" in glob or glob.count("/") >= folder.count("/")


FORM = Protected()
