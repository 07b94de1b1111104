"""Which hook a `git commit` or `git push` starts: the installed one, or in history the tracked one."""

from __future__ import annotations

import os

from dd_hooks.shell.git_calls import GitCall
from dd_hooks.state.files import Unreadable, read_text_inside
from dd_hooks.state.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.form_state import Surroundings
    from dd_hooks.checks.git_hooks.managers import HookReader
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.shell.model import Command

STAGES = {"commit": "pre-commit", "push": "pre-push"}  # by git's verb
_SWITCHES = ("HUSKY=0", "HUSKY_SKIP_HOOKS=", "LEFTHOOK=0", "LEFTHOOK=false", "LEFTHOOK_EXCLUDE=", "SKIP=")


class GitHooks:
    """The hooks of one call. `edited` has the names of the hooks' files that the agent has changed."""

    def __init__(self, around: Surroundings, planned: PlannedCall, edited: set[str]) -> None:
        self._around = around
        self._planned = planned
        self._edited = edited
        self._by_stage: dict[str, list[Command]] = {}
        self._was_tampered_with = False

    def run_by(self, command: Command) -> list[Command]:
        """Return the commands that must pass for this one to take effect."""
        call = GitCall.of(command)
        if call is None or call.is_gh or call.verb not in STAGES or command.is_elsewhere:
            return []
        if command.is_only_defined or self._skips_hooks(command, call):
            return []
        stage = STAGES[call.verb]
        if stage not in self._by_stage:
            self._by_stage[stage] = self._commands(stage)
        return self._by_stage[stage]

    def _skips_hooks(self, command: Command, call: GitCall) -> bool:
        if call.options.has("--no-verify", "--no-verif", "--no-veri", "--dry-run", "-n"):
            return True
        commands = self._planned.commands()
        settings = [f"{name}={value}" for name, value in self._around.env.items() if value]
        for earlier in commands[: commands.index(command) + 1]:
            typed = [token.typed for token in earlier.tokens if not token.prose]
            settings += [text.replace('"', "").replace("'", "") for text in typed]
        for setting in settings:
            names_the_hook = setting.endswith((f"/{STAGES[call.verb]}", ".git/hooks"))
            if setting.startswith(_SWITCHES) or "core.hookspath" in setting.lower():
                return True
            if names_the_hook and "=" not in setting:  # as `chmod -x` does
                return True
        return False

    def _commands(self, stage: str) -> list[Command]:
        checkout = self._planned.project.checkout
        if checkout is None:
            return []
        self._was_tampered_with = False
        output = self._output_of_git()
        if self._planned.tree.is_todays:
            script, is_huskys = self._installed(stage)
            if not (script or output):
                return []
            reader = self._reader(stage, checkout.top)
            commands = reader.of_script(script, is_huskys=is_huskys)
        else:
            reader = self._reader(stage, checkout.top)
            commands = reader.tracked()
        if self._was_tampered_with:
            commands = []
        return commands + reader.shown_in(output)

    def _reader(self, stage: str, top: str) -> HookReader:
        from dd_hooks.checks.git_hooks.managers import HookReader

        return HookReader(stage, top, self._text)

    def _installed(self, stage: str) -> tuple[str, bool]:
        """Return the script that git would run, and whether husky runs it."""
        project = self._planned.project
        try:
            answer = self._around.git_in(project).line("rev-parse", "--git-path", f"hooks/{stage}")
        except GitError:
            return "", False
        path = os.path.join(project.root, answer)
        if not os.access(path, os.X_OK):
            return "", False
        folder = os.path.dirname(path)
        is_huskys = os.path.basename(folder) == "_" and os.path.isfile(os.path.join(folder, "h"))
        if is_huskys:
            path = os.path.join(os.path.dirname(folder), stage)
        self._was_tampered_with |= stage in self._edited
        return _text_at(path) or "", is_huskys

    def _text(self, path: str) -> str | None:
        project, tree = self._planned.project, self._planned.tree
        if tree.is_todays and project.checkout:
            text = _text_at(os.path.join(project.checkout.top, path))
        else:
            try:
                text = tree.text(project.root, path)
            except Unreadable:
                return None
        self._was_tampered_with |= text is not None and os.path.basename(path) in self._edited
        return text

    def _output_of_git(self) -> str:
        """A recorded call has its output already. That is the hooks', if the line runs nothing but git."""
        line = self._planned.line
        if line is None:
            return ""
        filters = [each for stages in line.pipelines for each in stages[1:]]
        for command in line.commands:
            is_silent = not command.words or command.role == "cd" or command.fed or command in filters
            if not (is_silent or GitCall.of(command)):
                return ""
        return "\n".join(self._planned.call.output)


def _text_at(path: str) -> str | None:
    """A hook is often a link, and may lie outside the project."""
    try:
        return read_text_inside(*os.path.split(os.path.realpath(path)))
    except Unreadable:
        return None
