"""One agent's view of one working tree, during one event."""

from __future__ import annotations

from dd_hooks.checks.files.tree import WorkingTree
from dd_hooks.state.files import Unchecked, read_text_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping

    from dd_hooks.checks.form_state import Person
    from dd_hooks.state.agent import Agent
    from dd_hooks.state.git import Git
    from dd_hooks.state.index import Index
    from dd_hooks.state.project import Project

OPEN_CALLS, LAST_SCAN, DRAFTS = "open", "last-scan", "drafts"  # in an agent's folder
_SECONDS_FOR_GIT = 3


class Workspace:
    def __init__(
        self,
        project: Project,
        index: Index,
        agent: Agent,
        env: Mapping[str, str],
        deadline: float,
        person: Person,
        open_index: Callable[[Project], Index],
        unseen_steps: tuple[str, ...],
    ) -> None:
        self.project, self.index, self.agent, self.env = project, index, agent, env
        self.deadline, self.person = deadline, person
        self.unseen_steps = unseen_steps
        self.tree, self._open_index = WorkingTree(), open_index

    def worktrees(self, roots: Iterable[str]) -> Iterator[tuple[Project, Index]]:
        """Each with its own checks. One that has been removed is passed over."""
        for root in roots:
            project = self.project.at(root)
            if root == self.project.root:
                yield self.project, self.index
            elif project and project.root == root:
                with self._open_index(project) as index:
                    yield project, index

    @property
    def git(self) -> Git:
        return self.git_in(self.project)

    def git_in(self, project: Project) -> Git:
        from dd_hooks.state.git import Git

        return Git(project, self.env, _SECONDS_FOR_GIT)

    def read_text(self, root: str, path: str) -> str | None:
        """Raises Unreadable, having told the person if a check is left unapplied."""
        try:
            return read_text_inside(root, path)
        except Unchecked as error:
            self.note_unchecked(path, error)
            raise

    def note_unchecked(self, path: str, error: Unchecked) -> None:
        if self.index.file_checks(path):
            self.person.once(f"{path} {error}, and is not checked.")
