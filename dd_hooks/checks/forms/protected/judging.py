from __future__ import annotations

from dd_hooks.checks.finding import Finding
from dd_hooks.checks.form import Form, why_not_about
from dd_hooks.checks.forms.protected import usual_level
from dd_hooks.checks.forms.protected.folders import protected_in
from dd_hooks.engine.globs import HOME, comparable
from dd_hooks.engine.keys import is_about
from dd_hooks.engine.text import some_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from dd_hooks.checks.form import Silence
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.state.agent import Agent
    from dd_hooks.state.project import Project

    class ProtectedKeys(TypedDict):
        on: list[str]


class ProtectedForm(Form):
    keys: ProtectedKeys

    def in_call(self, planned: PlannedCall) -> list[Finding]:
        read, changed = self._read_and_changed(planned)
        searched = self._searched(planned)
        remedies = [remedy for path, remedy in searched.items() if path not in read]
        read += searched
        paths = list(dict.fromkeys(read + changed))
        if not paths:
            return []
        finding = Finding(self.check, some_of(paths, 3), paths[0], detail=_advice(remedies))
        finding.level = self.check["enforce"] or usual_level("read" if read else "edit")
        return [finding]

    def only_takes_back(self, planned: PlannedCall, agent: Agent) -> bool:
        """Return whether the call, which touches protected files, only takes back the agent's changes."""
        read, changed = self._read_and_changed(planned)
        if read or not changed or self._searched(planned):
            return False
        from dd_hooks.checks.forms.protected.undoing import OwnChanges

        return OwnChanges(agent, planned).are_taken_back(changed)

    def _read_and_changed(self, planned: PlannedCall) -> tuple[list[str], list[str]]:
        touches = [(kind, path) for kind, path in planned.touches() if kind in self.keys["on"]]
        read = self._protected(planned.project.root, [path for kind, path in touches if kind == "read"])
        changed = self._protected(planned.project.root, [path for kind, path in touches if kind != "read"])
        return read, changed

    def why_silent(self, planned: PlannedCall) -> Silence:
        paths = [path for _, path in planned.touches()]
        if not paths and planned.searches() and "read" in self.keys["on"]:
            return "if_touched", "the search would print no line of a protected file"
        if not paths:
            return "if_touched", "the call names no file to read, change or delete"
        if self._protected(planned.project.root, paths):
            return "on", f"it stops only a call that would {' or '.join(self.keys['on'])} the file"
        return why_not_about(self.check, paths, "if_touched")

    def files_of_today(self, project: Project) -> str:
        from dd_hooks.checks.forms.protected.candidates import digest_of_today

        return digest_of_today(self.check, project, for_searches="read" in self.keys["on"])

    def _searched(self, planned: PlannedCall) -> dict[str, str]:
        if "read" not in self.keys["on"] or not planned.searches():
            return {}
        from dd_hooks.checks.forms.protected.searches import printed_files

        return printed_files(self.check, planned)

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


def _advice(remedies: list[str]) -> str:
    if not remedies:
        return ""
    ways = "; ".join(dict.fromkeys(remedies))
    return f"This search would print protected lines. It may run without them: {ways}."


FORM = ProtectedForm
