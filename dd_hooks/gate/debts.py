"""What an agent still owes for the files that the person is about to commit."""

from contextlib import suppress
from typing import TYPE_CHECKING

from dd_hooks.checks.files.tree import WorkingTree
from dd_hooks.checks.forms.obligation.lasting import FILE, is_recent, lasting_obligations
from dd_hooks.checks.forms.obligation.turn_end import left_undone
from dd_hooks.checks.forms.obligation.work import Movement, is_open, locate
from dd_hooks.checks.scope.branches import holds_on
from dd_hooks.engine.keys import is_about
from dd_hooks.gate.git_range import GitRange
from dd_hooks.gate.notices import ChangeNotice
from dd_hooks.state.branches import current_branch
from dd_hooks.state.files import Unreadable
from dd_hooks.state.index import Index
from dd_hooks.state.project import Project

if TYPE_CHECKING:
    from dd_hooks.checks.forms.obligation.work import Work


def debt_notices(project: Project, index: Index, span: GitRange) -> list[ChangeNotice]:
    left = project.state.load(FILE) or {}
    branch = current_branch(project, project.home.env)
    notices = []
    for obligation in lasting_obligations(index, left):
        check = obligation.check
        owed = set()
        for path, work in left[check["memory"]].values():
            is_staged = path in span.statuses and is_about(check, path)
            if is_staged and is_recent(work) and _is_still_there(project, branch, path, work):
                owed.add(path)
        if owed and check["enforce"] != "watch" and holds_on(check, branch):
            message = f"An agent left this undone: {left_undone(obligation, sorted(owed))}"
            notices.append(ChangeNotice("debt_open", min(owed), 1, check["memory"], check["title"], message))
    return notices


def _is_still_there(project: Project, branch: str, path: str, work: "Work") -> bool:
    tree = WorkingTree()

    def text() -> str | None:
        with suppress(Unreadable):
            return tree.text(project.root, path)
        return None

    movement = Movement(branch, moved_head=True, changed_stash=False)
    locate([work], tree.fingerprint(project.root, path), text, movement)
    return is_open(work)
