"""Which of this person's conversations were held in the project, in a worktree that is present or removed."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from dd_hooks.engine.paths import absolute_path, native_path, real_folder, relative_to
from dd_hooks.history.rows import Row
from dd_hooks.history.stored_calls import call_from
from dd_hooks.hook.actions.shell import follow
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.protocol import Heading
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.model import UNKNOWN, Command
from dd_hooks.state.branches import owner_and_name, remote_repositories
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import Checkout, Project
from dd_hooks.state.worktrees import Worktree, WorktreeRecord

CLAUDES_WORKTREE = re.compile(r".*[/\\]\.claude[/\\]worktrees[/\\][^/\\]+")


class ProjectFolders:
    def __init__(self, project: Project, env: Mapping[str, str]) -> None:
        self._project = project
        self._env = env
        self._lasting_tops = [project.root]  # the project's, at any time
        if project.checkout:
            self._lasting_tops = [project.checkout.top, project.checkout.main_top]
        self.record = WorktreeRecord(project, env)
        self.has_grown = False  # whether a conversation has shown a worktree that was not on record

    def roots(self) -> list[str]:
        """Every conversation of the project was started in or below one of these, Codex's aside."""
        tops = dict.fromkeys([*self._lasting_tops, *(worktree.top for worktree in self.record.worktrees)])
        roots = [self._root_in(top) for top in tops]
        if self._project.prefix:
            roots += [os.path.join(top, ".claude", "worktrees") for top in tops]
        return roots

    def root_of(self, heading: Heading, changed: float) -> str:
        """The result is where the project lay for a conversation, or empty if it is another project's."""
        tops = [top for top in self._lasting_tops if relative_to(top, heading.cwd) is not None]
        for worktree in self.record.worktrees:
            if relative_to(worktree.top, heading.cwd) is None:
                continue
            if heading.conversation in worktree.conversations or worktree.existed_at(changed):
                worktree.conversations.update(filter(None, [heading.conversation]))
                tops.append(worktree.top)
        if tops and (inside := CLAUDES_WORKTREE.match(heading.cwd)):
            tops.append(inside[0])
        top = max(tops, key=len, default="") or self._removed_codex_worktree(heading, changed)
        if not top or relative_to(self._root_in(top), heading.cwd) is None:
            return ""
        return self._root_in(top)

    def note_worktrees(self, rows: Iterable[Row], root: str) -> None:
        """Each worktree that one of a conversation's calls added is put on record."""
        for row in rows:
            for top in self._worktrees_added_by(row, root):
                since = datetime.fromisoformat(row.at).timestamp()
                self.has_grown |= self.record.add_past_worktree(top, since)

    def _root_in(self, top: str) -> str:
        return os.path.normpath(os.path.join(top, self._project.prefix))

    def _worktrees_added_by(self, row: Row, root: str) -> Iterator[str]:
        if "worktree" not in row.words or row.outcome != "ran" or not (row.at and self._project.checkout):
            return
        call = call_from(json.loads(row.details))
        if call.failed:
            return
        line = follow(self._project, call, row.cwd, self._env)
        for command in line.commands:
            path = path_of_new_worktree(command)
            if path and command.folder and not (command.is_elsewhere or command.is_only_defined):
                # The parser has spelled the conversation's paths as this checkout's.
                top = absolute_path(self._as_typed(path, root), self._as_typed(command.folder, root))
                if top:
                    yield real_folder(top)

    def _as_typed(self, path: str, root: str) -> str:
        inner = relative_to(self._project.root, path)
        if inner is None:
            return path
        return os.path.join(root, inner)

    def _removed_codex_worktree(self, heading: Heading, changed: float) -> str:
        """Codex makes them at `worktrees/<id>/<name>`, and a transcript says of which repository."""
        folder = str(hosts_folder(self._env, "CODEX_HOME", ".codex") / "worktrees")
        names = (relative_to(folder, heading.cwd) or "").split("/")
        checkout = self._project.checkout
        if len(names) < 2 or checkout is None:
            return ""
        top = os.path.join(folder, *names[:2])
        if os.path.exists(os.path.join(top, ".git")) or not self._is_of_repository(heading, checkout):
            return ""
        self.record.worktrees.append(Worktree(top, changed, changed, changed, [heading.conversation]))
        return top

    def _is_of_repository(self, heading: Heading, checkout: Checkout) -> bool:
        """Repositories made from one template have commits in common, so remotes decide if they can."""
        remotes = remote_repositories(checkout)
        if heading.remote and remotes:
            return owner_and_name(heading.remote) in remotes
        if not re.fullmatch(r"[0-9a-f]{40,64}", heading.commit):
            return False
        git = Git(self._project, {**self._env, "GIT_ALLOW_PROTOCOL": "none"}, 30)
        try:
            return git.line("cat-file", "-t", heading.commit) == "commit"
        except GitError:
            return False


def path_of_new_worktree(command: Command) -> str:
    """The result is empty for any command but `git worktree add`, and for a path that cannot be known."""
    call = GitCall.of(command)
    if call is None or UNKNOWN in call.new_worktree or "$" in call.new_worktree:
        return ""
    return native_path(call.new_worktree)
