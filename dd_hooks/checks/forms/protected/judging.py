from __future__ import annotations

import os

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form, why_not_about
from dd_hooks.checks.patterns import Undecided
from dd_hooks.engine.globs import comparable
from dd_hooks.engine.keys import is_about
from dd_hooks.engine.text import some_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.compiled import Check

    class ProtectedKeys(TypedDict):
        on: list[str]


_MOST_ENTRIES = 200_000  # of a folder that is being removed


class ProtectedForm(Form):
    keys: ProtectedKeys

    def in_call(self, planned: PlannedCall) -> list[Finding]:
        touches = [path for kind, path in planned.touches() if kind in self.keys["on"]]
        paths = self._protected(planned.project.root, touches)
        return [Finding(self.check, some_of(paths, 3), paths[0])] if paths else []

    def why_silent(self, planned: PlannedCall) -> Silence:
        paths = [path for _, path in planned.touches()]
        if not paths:
            return "if_touched", "the call names no file to read, change or delete"
        if self._protected(planned.project.root, paths):
            return "on", f"it stops only a call that would {' or '.join(self.keys['on'])} the file"
        return why_not_about(self.check, paths, "if_touched")

    def _protected(self, root: str, touched: list[str]) -> list[str]:
        paths = []
        for path in touched:
            if path.endswith("/"):
                paths += _protected_in(self.check, root, path.removeprefix("/"))
            elif is_about(self.check, path):
                paths.append(path)
        return list(dict.fromkeys(paths))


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
                if is_about(check, prefix + file):
                    return [prefix + file]
            if (seen := seen + len(files) + 1) > _MOST_ENTRIES:
                raise Undecided(f"{folder} has more than {_MOST_ENTRIES:,} files")
    return []


def _goes_below(glob: str, folder: str) -> bool:
    return "**" in glob or glob.count("/") >= folder.count("/")


FORM = ProtectedForm
