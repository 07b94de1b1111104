"""A command line that acts in several worktrees is answered in each, by that worktree's own store."""

from __future__ import annotations

from dd_hooks.hook.actions.shell import follow
from dd_hooks.hook.context import fresh_index
from dd_hooks.hosts.event import Answer
from dd_hooks.shell.model import LONGEST_COMMAND, Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.hook.context import Context
    from dd_hooks.state.project import Project


def run_in_each_worktree(context: Context, run_handler: Callable[[Context], Answer]) -> Answer:
    event, record, home = context.event, context.record, context.project
    shares: dict[str, Line | None]
    if event.moment == "before" and len(event.call.command) <= LONGEST_COMMAND:
        shares = dict(_shares(home, follow(home, event.call, event.cwd, context.env)))
        record.note_worktrees(event.call.id, list(shares))
    else:  # the agent's folder may have changed since the call began
        shares = dict.fromkeys(record.take_worktrees(event.call.id) or [home.root])

    answer = Answer()
    for root, line in shares.items():
        project = home.at(root)
        if project is None or project.root != root:  # it has been removed
            continue
        record.unsent = answer.context or record.unsent
        with fresh_index(project) as index:
            own = context.in_worktree(project, index)
            own.line = line
            earlier, answer = answer, run_handler(own)
        if answer.decision == "deny":
            return answer
        if earlier.decision:
            answer.decision, answer.reason = "ask", f"{earlier.reason}\n{answer.reason}".strip()
    return answer


def _shares(home: Project, line: Line) -> dict[str, Line]:
    """By the root of each worktree. What lies in none is the home's."""
    owners: dict[str, str] = {}

    def owner(path: str | None) -> str:
        if path and path not in owners:
            owners[path] = (home.at(path) or home).root
        return owners[path] if path else home.root

    paths = [
        *(command.folder for command in line.commands),
        *(effect.path for effect in line.effects),
        *line.at_risk,
    ]

    def share_of(root: str) -> Line:
        share = line.confined_to(root, lambda path: owner(path) == root)
        if root != home.root:
            share.scripts = []
        return share

    return {root: share_of(root) for root in dict.fromkeys([home.root, *map(owner, paths)])}
