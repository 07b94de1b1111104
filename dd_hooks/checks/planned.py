"""A call that is about to run, and what can be known of its effects beforehand."""

from __future__ import annotations

from dd_hooks.checks.files.change import ChangedFile, FileChange, kinds_of_change
from dd_hooks.engine.globs import HOME
from dd_hooks.engine.keys import COMMAND_CHECKS, SUBJECT_CHECKS, TOUCH_CHECKS, is_about_reading
from dd_hooks.engine.phrases import base_name
from dd_hooks.state.files import LARGEST_CHECKED_FILE, Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.files.tree import WorkingTree
    from dd_hooks.checks.pull_requests import PullRequest, ReadFile
    from dd_hooks.engine.call import Call, FileEdit
    from dd_hooks.engine.compiled import Check, Phrase
    from dd_hooks.engine.file_filter import FileFilter
    from dd_hooks.shell.model import Command, Effect, Line
    from dd_hooks.shell.spellings import CommandTexts
    from dd_hooks.state.index import Index
    from dd_hooks.state.project import Project

_PUBLISHING: list[Phrase] = [
    {"text": text, "words": text.split(), "flags": []} for text in ("git commit", "git push")
]


def _unread(_name: str) -> str:
    return ""


class PlannedCall:
    def __init__(self, project: Project, cwd: str, call: Call, line: Line | None, tree: WorkingTree) -> None:
        self.project = project
        self.cwd = cwd
        self.call = call
        self.line = line
        self.tree = tree
        self.reply = ""  # in place of a call, for explaining what a check makes of one
        self.undecided_steps: dict[str, Exception] = {}  # by text: those whose pattern ran out of time
        self._as_command: list[Command] = []
        self._relative: dict[str, str | None] = {}
        self._touches: list[tuple[str, str]] | None = None
        self._checks: list[Check] | None = None
        self._filters: list[FileFilter] | None = None

    def relative(self, path: str) -> str | None:
        if path not in self._relative:
            self._relative[path] = self.project.relative(path, self.cwd)
        return self._relative[path]

    def may_write(self) -> bool:
        if self.line:
            return self.line.may_write()
        return bool(self.call.edits)

    @property
    def leaves_a_job(self) -> bool:
        return bool(self.line and self.line.background)

    def commands(self) -> list[Command]:
        """Return the line's commands. Any other call counts as one, which an MCP tool's name makes up."""
        if self.line:
            return self.line.commands
        if not self._as_command:
            from dd_hooks.shell.model import Command, Scope, Word

            words = [Word(self.call.mcp_name)] if self.call.mcp_name else []
            self._as_command = [Command([word.token for word in words], words, Scope(self.cwd, {}))]
            self._as_command[0].programs = [0] if words else []
        return self._as_command

    def place_of(self, command: Command) -> str:
        """Return what a report calls the command."""
        if self.line and command.tokens:
            from dd_hooks.shell.texts import typed_text

            return typed_text(command)
        touches = self.touches_of(command)
        if touches:
            _, path = touches[0]
            return path
        call = self.call
        return call.skill or call.agent_type or call.mcp_name or call.tool

    def only(self, commands: list[Command]) -> PlannedCall | None:
        """Return the part of the call that some of its commands make up."""
        if len(commands) == len(self.commands()):
            return self
        if not (commands and self.line):
            return None
        return PlannedCall(self.project, self.cwd, self.call, self.line.done_by(commands), self.tree)

    def pull_request(self, command: Command, read_file: ReadFile = _unread) -> PullRequest | None:
        """Return what the command does to a pull request. Most are spared the import that tells."""
        words = {base_name(word.value) for word in command.words}
        is_forge = not words.isdisjoint(("gh", "glab")) and not words.isdisjoint(("pr", "mr", "api"))
        if not (is_forge or self.call.mcp_name.lower().endswith("request")):
            return None
        from dd_hooks.checks.pull_requests import pull_request_of

        return pull_request_of(command, self.call, read_file)

    def deed_of(self, command: Command) -> str:
        """Return `open` or `edit` if the command does that to a pull request of this project."""
        request = self.pull_request(command)
        if request is None or command.is_elsewhere or request.is_elsewhere(self.project.checkout):
            return ""
        return request.deed

    def publishes(self) -> bool:
        if (self.line or self.call.mcp_name) and "open" in map(self.deed_of, self.commands()):
            return True
        if self.line is None or not self.line.may_publish():
            return False
        from dd_hooks.shell.runs import really_runs

        for command in self.line.commands:
            if any(really_runs(command, phrase) for phrase in _PUBLISHING):
                return True
        return False

    def checks_in(self, index: Index) -> list[Check]:
        """Return the checks that are filed under one of its commands, a file that it names, or its tool."""
        if self._checks is None:
            checks = []
            if index.has(COMMAND_CHECKS):
                words = self.command_words()
                if words:
                    checks += index.command_checks(words)
            if index.has(TOUCH_CHECKS):
                checks += index.touch_checks([path for _, path in self.touches()])
                if self.searches():
                    checks += filter(is_about_reading, index.touch_checks(["/"]))
            if index.has(SUBJECT_CHECKS):
                checks += index.subject_checks(*self._subjects())
            self._checks = list({check["memory"]: check for check in checks}.values())
        return self._checks

    def _subjects(self) -> list[str]:
        call = self.call
        subjects = [f"tool:{call.standard_name}", f"tool:{call.mcp_name}"]
        for kind, name in (("skill", call.skill.lower()), ("agent", call.agent_type.lower())):
            subjects += [f"{kind}:{name}", f"{kind}:{name.rpartition(':')[2]}"]
        return subjects

    def command_words(self) -> str:
        """Return all the text in which a check's required literals could be."""
        if self.line:
            return self.command_texts().all_text()
        if self.call.mcp_name and self.pull_request(self.commands()[0]):
            return f"{self.call.mcp_name} gh"  # under which a check on pull requests is filed
        return self.call.mcp_name

    def touches(self) -> list[tuple[str, str]]:
        """Return each read, edit, write or delete that the call names. A folder's path ends in a slash.

        One in the home folder is named from `~/`, too.
        """
        if self._touches is None:
            self._touches = self._touches_by(self.line.effects if self.line else None)
        return self._touches

    def touches_of(self, command: Command) -> list[tuple[str, str]]:
        if self.line is None:
            return self.touches()
        return self._touches_by(self.line.effects_of(command))

    def has_file(self, path: str) -> bool:
        return path.startswith(HOME) or self.tree.exists(self.project.root, path)

    def searches(self) -> bool:
        """Return whether the call may show the text of files that it does not name."""
        if self.line:
            return bool(self.line.filters)
        return bool(self.call.filters)

    def filters(self) -> list[FileFilter]:
        """Return the filters that say which files the call's searches read."""
        if self.line is None:
            return self.call.filters
        if self._filters is None:
            filters: list[FileFilter] = []
            for work_out in self.line.filters:
                filters += work_out()
            self._filters = filters
        return self._filters

    def changed_between(self, start: int, end: int | None = None) -> list[str]:
        """Return the files that a stretch of the line's effects changes."""
        if self.line is None:
            return []
        paths = []
        for effect in self.line.effects_between(start, end):
            if effect.kind in ("edit", "write", "remove"):
                path = self.relative(effect.path)
                if path:
                    paths.append(path)
        return paths

    def _touches_by(self, effects: list[Effect] | None) -> list[tuple[str, str]]:
        """None stands for a call that is no command line."""
        from dd_hooks.checks.files.touches import named_by_call, named_in, touches_in_home, touches_in_project

        touches = []
        for kind, path in named_by_call(self.call) if effects is None else named_in(effects):
            touches += touches_in_project(self.project, self.tree, kind, path, self.cwd)
            touches += touches_in_home(self.project, kind, path, self.cwd)
        return touches

    def command_texts(self) -> CommandTexts:
        from dd_hooks.shell.spellings import CommandTexts
        from dd_hooks.shell.texts import command_texts

        if self.line is None:
            return CommandTexts([], [])
        if self.line.texts is None:
            self.line.texts = command_texts(self.line)
        return self.line.texts

    def edits_by_path(self) -> dict[str, list[FileEdit]]:
        edits = self.call.edits
        if self.line:
            edits = [effect.as_edit() for effect in self.line.changes()]
        by_path: dict[str, list[FileEdit]] = {}
        for edit in edits:
            path = self.relative(edit.path)
            if path:
                by_path.setdefault(path, []).append(edit)
        return by_path

    def deletes(self, path: str) -> bool:
        return self.edits_by_path()[path][-1].deletes

    def deletion_of(self, path: str) -> ChangedFile:
        try:
            before = self.tree.text(self.project.root, path)
        except Unreadable:
            before = None
        return ChangedFile.by(path, FileChange(before, None, ("edit",)))

    def predict(self, path: str, edits: list[FileEdit]) -> ChangedFile | None:
        """Return the file as the call would leave it, or None unless the call spells out the new text."""
        try:
            before = self.tree.text(self.project.root, path)
        except Unreadable:  # the person hears of it when the file is tracked
            return None
        after = before
        for edit in edits:
            after = edit.applied_to(after)
            if after is None or len(after) > LARGEST_CHECKED_FILE or "\0" in after[:8000]:
                return None
        whole = any(edit.content is not None for edit in edits)
        kinds = kinds_of_change(whole=whole, existed=before is not None)
        return ChangedFile.by(path, FileChange(before, after, kinds))
