from __future__ import annotations

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form, why_not_about
from dd_hooks.checks.forms.protected.folders import protected_in
from dd_hooks.engine.globs import HOME, comparable
from dd_hooks.engine.keys import is_about
from dd_hooks.engine.text import some_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.planned import PlannedCall

    class ProtectedKeys(TypedDict):
        on: list[str]


class ProtectedForm(Form):
    keys: ProtectedKeys

    def in_call(self, planned: PlannedCall) -> list[Finding]:
        touches = [path for kind, path in planned.touches() if kind in self.keys["on"]]
        paths = self._protected(planned.project.root, touches)
        if "read" in self.keys["on"]:
            paths = list(dict.fromkeys(paths + self._searched(planned)))
        return [Finding(self.check, some_of(paths, 3), paths[0])] if paths else []

    def why_silent(self, planned: PlannedCall) -> Silence:
        paths = [path for _, path in planned.touches()] + self._searched(planned)
        if not paths:
            return "if_touched", "the call names no file to read, change or delete"
        if self._protected(planned.project.root, paths):
            return "on", f"it stops only a call that would {' or '.join(self.keys['on'])} the file"
        return why_not_about(self.check, paths, "if_touched")

    def _searched(self, planned: PlannedCall) -> list[str]:
        if not planned.filters():
            return []
        from dd_hooks.checks.forms.protected.filters import named_by

        return [path for each in planned.filters() for path in named_by(each, self.check, planned)]

    def _protected(self, root: str, touched: list[str]) -> list[str]:
        paths = []
        for path in touched:
            if path.startswith(HOME) and path.endswith("/"):
                globs = [glob for glob in self.check["touched"] if glob["text"].startswith(comparable(path))]
                paths += [path.removesuffix("/")] if globs else []
            elif path.endswith("/"):
                paths += protected_in(self.check, root, path.removeprefix("/"))
            elif is_about(self.check, path):
                paths.append(path)
        return list(dict.fromkeys(paths))


FORM = ProtectedForm
