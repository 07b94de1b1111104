"""A session's debts in one worktree, kept in step with its files."""

from __future__ import annotations

import os

from dd_hooks.checks.files.change import FileChange
from dd_hooks.checks.files.tree import ABSENT, UNKNOWN_CONTENT, fingerprint
from dd_hooks.checks.forms.obligation.debts import (
    all_work,
    forget_refusals,
    is_closed,
    new_debt,
    note_counterpart,
    renew,
)
from dd_hooks.checks.forms.obligation.judging import ObligationForm
from dd_hooks.checks.forms.obligation.work import (
    NO_FILE,
    Clock,
    Movement,
    is_open,
    is_traceable_in,
    locate,
    new_deed,
    new_version,
    version_here,
)
from dd_hooks.engine.globs import matches_any
from dd_hooks.engine.keys import is_about
from dd_hooks.state.branches import movement_marks
from dd_hooks.state.files import Unreadable, stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NotRequired, TypedDict

    from dd_hooks.checks.form_state import Surroundings
    from dd_hooks.checks.forms.obligation.debts import Debt
    from dd_hooks.checks.forms.obligation.runs import OpenCall
    from dd_hooks.checks.forms.obligation.work import Work
    from dd_hooks.engine.compiled import Check
    from dd_hooks.state.files import Stamp
    from dd_hooks.state.project import Project

    class StoredAccount(TypedDict):
        start: tuple[str, int] | None  # the commit on which the session started, and the reflog's length then
        debts: dict[str, Debt]  # by memory
        calls: dict[str, OpenCall]  # by id
        waivers: dict[str, list[str]]  # by path: the topics that were waived there before the agent came
        stamps: dict[str, Stamp | None]  # of the files with work, when they were last looked at
        movement: tuple[str, str]
        began: NotRequired[int]  # when the session came to this worktree
        inherited: NotRequired[set[int]]  # the work that earlier sessions left
        shared: NotRequired[dict[str, set[int]]]  # by memory: the work that is left for later sessions
        told: NotRequired[dict[str, set[tuple[str, str]]]]  # to the person, by memory: paths and origins
        looked_at: tuple[int, str]  # in a simulation: the number of changes then, and the branch


_MOST_VERSIONS = 30  # of one file


def new_account() -> StoredAccount:
    return {
        "start": None,
        "debts": {},
        "calls": {},
        "waivers": {},
        "stamps": {},
        "movement": ("", ""),
        "looked_at": (0, ""),
    }


class Account:
    """For one event."""

    def __init__(
        self,
        around: Surroundings,
        project: Project,
        everywhere: dict[str, StoredAccount],
        own: dict[str, Debt],
        clock: Clock,
    ) -> None:
        """`own` has the prerequisites, which this agent owes by itself and in any worktree."""
        self._own = own
        self.clock = clock
        self.around, self.project, self._everywhere = around, project, everywhere
        self.stored = everywhere.setdefault(project.root, new_account())
        self._fingerprints: dict[str, str] = {}
        self._branch: str | None = None
        # Worked out once, if an excuse is looked for.
        self.changed_in_session: list[str] | None = None
        self.added_waivers: dict[str, list[str]] | None = None

    @property
    def branch(self) -> str:
        if self._branch is None:
            self._branch = self.around.tree.branch(self.project) or ""
        return self._branch

    def debt(self, memory: str) -> Debt:
        return self._own.get(memory) or self.stored["debts"].setdefault(memory, new_debt())

    def owe_from_the_start(self, memory: str) -> None:
        if memory not in self._own:
            self._own[memory] = {**new_debt(), "work": {NO_FILE: [new_deed("started", self.clock.tick())]}}

    def owe_for(self, memory: str, deed: str) -> Work:
        debt = self.debt(memory)
        if is_closed(debt):
            forget_refusals(debt)
        debt["work"][NO_FILE] = [new_deed(deed, self.clock.tick())]
        debt["failure"] = None
        renew(debt)
        return debt["work"][NO_FILE][0]

    def debts_elsewhere(self, memory: str) -> list[Debt]:
        """In the session's other worktrees."""
        others = (each["debts"] for each in self._everywhere.values() if each is not self.stored)
        return [debts[memory] for debts in others if memory in debts]

    def fingerprint(self, path: str) -> str:
        if path not in self._fingerprints:
            self._fingerprints[path] = self.around.tree.fingerprint(self.project.root, path)
        return self._fingerprints[path]

    def text(self, path: str) -> str | None:
        try:
            return self.around.tree.text(self.project.root, path)
        except Unreadable:
            return None

    def owed(self, check: Check) -> list[str]:
        """The files that keep its debt open, or else the deed, in words."""
        open_work = [(path, work) for path, work in all_work(self.debt(check["memory"])) if is_open(work)]
        if check["paths"]:
            return sorted(path for path, _ in open_work if is_about(check, path))
        return [work["content"] for path, work in open_work if path == NO_FILE]

    def note_change(self, check: Check, path: str, change: FileChange, base: str, *, was_run: bool) -> None:
        """`base` is the file's fingerprint before it. `was_run`: a passing run on the same line saw it."""
        debt = self.debt(check["memory"])
        if change.after is None:
            content = self.fingerprint(path)
        else:
            content = self.around.tree.fingerprint_of(change.after)
        if base == content != UNKNOWN_CONTENT:
            return
        if "refusals" in debt and is_closed(debt):
            forget_refusals(debt)
        if matches_any(check["counterparts"], path):
            note_counterpart(debt, path, base)
        former = version_here(debt["work"].get(path, []))
        # What a run changes unnamed, as a formatter does, is no work of the agent's.
        if not is_about(check, path) or (was_run and not change.is_named and former is None):
            return
        if ObligationForm.among([check])[0].skips(path, change.before, change.after):
            if former:  # it is the same work, owed for or not
                former["content"] = content
            return
        # Lines are marked to follow work through git, which a simulation does not run.
        if not self.around.tree.is_real:
            change = FileChange(None, None, change.kinds)
        work = new_version(former, change, base, content, self.branch, self.clock.tick())
        if former:
            former["whereabouts"] = "replaced"
        if content == work["origin"] != UNKNOWN_CONTENT:
            return
        others = [each for each in debt["work"].get(path, []) if each["content"] != content]
        debt["work"][path] = [*others[1 - _MOST_VERSIONS :], work]
        if was_run:
            work["settled_by"] = "run"
        else:
            renew(debt)

    def look(self, *, after_git: bool = False) -> None:
        """Find out which work the files have now. Only those that have changed are read."""
        movement = self._movement(after_git)
        changed = self._paths_to_look_at()
        for path in changed:
            for versions in self._versions_of(path):
                self.locate(path, versions, movement)
        if changed and self.around.tree.is_real:
            self._undo_what_was_restored(changed)
        if movement.happened:
            self._note_branch_of_work_here()
            self._take_in_merged_work(movement)

    def _versions_of(self, path: str) -> list[list[Work]]:
        """Those of each debt."""
        return [debt["work"][path] for debt in self.stored["debts"].values() if path in debt["work"]]

    def _work_here(self, paths: set[str]) -> list[tuple[str, Work]]:
        found = [(path, version_here(versions)) for path in paths for versions in self._versions_of(path)]
        return [(path, work) for path, work in found if work]

    def _note_branch_of_work_here(self) -> None:
        """A file that a checkout leaves untouched has come along to the new branch."""
        for _, work in self._work_here(self._paths_with_work()):
            work["branch"] = self.branch

    def _undo_what_was_restored(self, paths: set[str]) -> None:
        """The committed text is not the work's origin, if the person had changed the file before."""
        vanished = []
        for path, work in self._work_here(paths):
            is_as_written = self.fingerprint(path) in (work["content"], UNKNOWN_CONTENT)
            if is_open(work) and not is_as_written and not is_traceable_in(work, self.text(path)):
                vanished.append((path, work))
        committed = self._committed([path for path, _ in vanished])
        for path, work in vanished:
            if committed.get(path) == self.fingerprint(path):
                work["whereabouts"] = "undone"

    def _paths_to_look_at(self) -> set[str]:
        """Of the files with work, those that may have changed since the last look."""
        changes = self.around.tree.changes()
        if changes is None:
            return set(filter(self._has_a_new_stamp, self._paths_with_work()))
        seen, branch = self.stored["looked_at"]
        self.stored["looked_at"] = (len(changes), self.branch)
        return set(changes[seen:]) if branch == self.branch else self._paths_with_work()

    def _paths_with_work(self) -> set[str]:
        return {path for debt in self.stored["debts"].values() for path in debt["work"]} - {NO_FILE}

    def _has_a_new_stamp(self, path: str) -> bool:
        former = self.stored["stamps"].get(path)
        now = self.stored["stamps"][path] = stamp(os.path.join(self.project.root, path))
        return now is None or now != former

    def _movement(self, after_git: bool) -> Movement:
        head, stash = self.stored["movement"]
        if self.project.checkout and self.around.tree.is_real:
            self.stored["movement"] = movement_marks(self.project.checkout)
        new_head, new_stash = self.stored["movement"]
        moved_head = new_head != head or (after_git and self.around.tree.is_real)
        return Movement(self.branch, moved_head=moved_head, changed_stash=new_stash != stash)

    def locate(self, path: str, versions: list[Work], movement: Movement) -> None:
        locate(versions, self.fingerprint(path), lambda: self.text(path), movement)

    def _take_in_merged_work(self, movement: Movement) -> None:
        """What the session did in another worktree is owed for here too, once these files have it."""
        for memory in {memory for other in self._everywhere.values() for memory in other["debts"]}:
            theirs = [
                each for debt in self.debts_elsewhere(memory) for each in all_work(debt) if each[0] != NO_FILE
            ]
            for path, work in theirs:
                debt = self.debt(memory)
                ours = debt["work"].get(path, [])
                if work["whereabouts"] == "replaced" or any(
                    each["written"] == work["written"] for each in ours
                ):
                    continue
                copy: Work = {**work, "whereabouts": "other_branch"}
                self.locate(path, [copy], movement)
                former = version_here(ours)
                if copy["whereabouts"] != "here" or (former and is_open(former) and not is_open(copy)):
                    continue
                if former:
                    former["whereabouts"] = "replaced"
                debt["work"][path] = [*ours, copy]
                if is_open(copy):
                    renew(debt)

    def base_of(self, path: str, change: FileChange, noted: dict[str, str]) -> str:
        """A binary file's earlier content is known if the call named it, and otherwise git may have it."""
        if change.before is not None:
            return self.around.tree.fingerprint_of(change.before)
        if path in noted:
            return noted[path]
        if "edit" not in change.kinds:
            return ABSENT
        committed = self._committed([path]).get(path, UNKNOWN_CONTENT)
        # The call may have committed its own change.
        return UNKNOWN_CONTENT if committed == self.fingerprint(path) else committed

    def _committed(self, paths: list[str]) -> dict[str, str]:
        """Their fingerprints in HEAD, if git can tell."""
        if not (paths and self.project.checkout and self.around.tree.is_real):
            return {}
        from dd_hooks.state.git import GitError

        try:
            contents = self.around.git_in(self.project).contents([("HEAD", path) for path in paths])
        except GitError:
            return {}
        return {path: fingerprint(contents.get(("HEAD", path))) for path in paths}
