"""A made-up prompt or call, and the events that a host would send for it."""

import json
from dataclasses import dataclass

from dd_hooks.checks.files.tree import WorkingTree
from dd_hooks.engine.actions import KINDS
from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.phrases import mcp_spelling
from dd_hooks.hosts.event import Event
from dd_hooks.hosts.searches import grep_filters
from dd_hooks.state.files import Unreadable
from dd_hooks.state.project import Project

SITUATIONS = (*KINDS, "reply", "skill", "subagent", "tool")
_TOOLS = {"read": "Read", "search": "Grep", "edit": "Edit", "write": "Write", "run": "Bash"}


@dataclass
class Situation:
    """`subject` is the prompt, the path, the search pattern, the command, the reply or a name."""

    kind: str
    subject: str
    text: str = ""  # what is put in a file; where a search looks; the command that printed; a tool's JSON
    replaced: str = ""
    request: str = ""  # what the person said to start the turn, if the situation is no prompt itself

    def events(self, project: Project, cwd: str) -> list[Event]:
        """A call is followed by the end of its turn."""
        if self.kind == "prompt":
            prompt = Event("", "prompt", "", cwd)
            prompt.prompt = self.subject
            return [prompt]
        if self.kind == "reply":
            stop = Event("", "stop", "", cwd)
            stop.end.reply = lambda: self.subject
            return [stop]
        before, after = Event("", "before", "", cwd), Event("", "after", "", cwd)
        before.call = after.call = self._call(project, cwd)
        return [after] if self.kind == "output" else [before, after, Event("", "stop", "", cwd)]

    def _call(self, project: Project, cwd: str) -> Call:
        call, subject = Call(self.kind, ""), self.subject
        call.standard_name = _TOOLS.get(self.kind, "")
        match self.kind:
            case "read":
                call.reads = [subject]
            case "search":
                call.search, call.search_shows_text = (subject, self.text), True
                call.filters = grep_filters([self.text], {"pattern": subject})
            case "edit":
                call.edits = [self._edit(project, cwd)]
            case "write":
                call.edits = [FileEdit(subject, content=self.text)]
            case "output":
                call.command, call.output = self.text or "some-program", [subject]
            case "run" if subject.startswith("mcp__"):
                call.mcp_name = mcp_spelling(subject)
            case "run":
                call.command = subject
            case "skill":
                call.standard_name, call.skill = "Skill", subject
            case "subagent":
                call.standard_name, call.agent_type = "Agent", subject
            case "tool":
                call.standard_name = mcp_spelling(subject)
                call.mcp_name = call.standard_name if subject.startswith("mcp__") else ""
                call.input = self._arguments()
            case other:
                raise Invalid(f"{other!r} is not a kind of event")
        return call

    def _arguments(self) -> dict[str, object]:
        try:
            arguments = json.loads(self.text or "{}")
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            raise Invalid('the text of a tool should be its arguments as JSON, such as {"sql": "select 1"}')
        return arguments

    def _edit(self, project: Project, cwd: str) -> FileEdit:
        """A text that replaces nothing in the file is added at its end."""
        edit = FileEdit(self.subject, replacements=[(self.replaced, self.text, False)])
        path = project.relative(self.subject, cwd)
        try:
            before = WorkingTree().text(project.root, path) if path else None
        except Unreadable:  # the simulation says so
            return edit
        if edit.applied_to(before) is None:
            edit.appended = self.text if not before or before.endswith("\n") else f"\n{self.text}"
        return edit
