"""What a call really changed, and which of that was this agent's doing."""

from __future__ import annotations

import os
import time

from dd_hooks.checks.files.change import FileChange, kinds_of_change
from dd_hooks.engine.native import checksum, digest
from dd_hooks.engine.text import decode
from dd_hooks.state.files import Unreadable, read_inside, stamp
from dd_hooks.tracking.copies import Copies, Lost
from dd_hooks.tracking.running_calls import RunningCalls
from dd_hooks.tracking.workspace import DRAFTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.call import Call
    from dd_hooks.tracking.shapes import OpenCall, Snapshot
    from dd_hooks.tracking.workspace import Workspace

_CLOCK_LAG = 15_000_000  # ns; file times come from a coarser clock than ours
_HOST_LAG = 5_000_000_000  # between a command's end and this hook, on a busy machine
_SECONDS_FOR_THE_REST = 1.5  # to store the changes, and for the forms to hear of them
_MOST_LISTED = 20_000


class CallChanges:
    """`by_path` has the changes; `origins` has, for a renamed file, the path that it had."""

    def __init__(self, workspace: Workspace, call: Call, cwd: str, snapshot: Snapshot) -> None:
        self._call, self._cwd = call, cwd
        self._workspace, self._snapshot, self._root = workspace, snapshot, workspace.project.root
        self.by_path: dict[str, FileChange] = {}
        self.origins: dict[str, str] = {}
        self._before: dict[str, str | None] = {}
        self._absent = {path for path, (then, _) in snapshot["versions"].items() if then == ()}
        self._head = snapshot["head"]
        self._ignored = set(snapshot["ignored"])
        self._unread: set[str] = set()  # changed, but there was no time or no way to see how

    def find(self) -> None:
        self._recall_versions()
        if self._snapshot["scanned"]:
            self._scan()
        for path, before in sorted(self._before.items(), key=lambda item: len(item[1] or "")):
            if self._call.command and time.monotonic() > self._workspace.deadline - _SECONDS_FOR_THE_REST:
                self._unread.add(path)
            else:
                self._compare(path, before)
        if late := self._unread.intersection(self._before):
            self._workspace.person.fault(
                f"a command's changes to {len(late):,} files were not checked, because time ran out."
            )
        self._compare_marked()
        self._list_unread()
        for path, change in self.by_path.items():
            change.is_named = path in self._snapshot["named"]
            change.is_by_product = path in self._ignored and not change.is_named
        if self._call.command:
            self._follow_renames()
            self._drop_those_of_others()
        else:
            self._follow_moves()

    def with_texts(self) -> dict[str, FileChange]:
        return {path: change for path, change in self.by_path.items() if path not in self._unread}

    def _list_unread(self) -> None:
        """Without their texts, they cannot be told from what git brought, if it brought anything."""
        snapshot = self._snapshot
        if snapshot["git_sources"] is not None or (
            self._head != snapshot["head"] and not snapshot["commits"]
        ):
            return
        for path in sorted(self._unread):
            existed = path not in self._absent
            self.by_path[path] = FileChange(None, None, kinds_of_change(whole=not existed, existed=existed))

    def _recall_versions(self) -> None:
        copies = Copies(self._workspace.agent.folder)
        for path, (then, version) in self._snapshot["versions"].items():
            if then is None or then != stamp(os.path.join(self._root, path)):
                try:
                    self._before[path] = copies.text(version)
                except Lost:
                    self._workspace.person.fault(
                        f"its copy of {path} was damaged, so this change is not checked."
                    )

    def _scan(self) -> None:
        from dd_hooks.state.git import GitError
        from dd_hooks.tracking.from_git import committed_versions, newly_changed
        from dd_hooks.tracking.listing import MOST_FILES, TooMany, list_watched

        snapshot = self._snapshot
        paths: set[str] = set()
        try:
            listing = list_watched(self._workspace, with_git=snapshot["with_git"], most=_MOST_LISTED)
            self._head = listing.head
            self._ignored |= listing.ignored
            if snapshot["watching"] != self._workspace.index.header["watching"]:
                return  # the call brought other rules, and what they watch may have been changed before it
            paths = newly_changed(self._workspace, snapshot, listing)
            committed, absent = committed_versions(self._workspace, snapshot, listing, paths)
            self._before |= committed | dict.fromkeys(absent)
            self._absent |= absent
        except (GitError, TooMany) as error:
            cause = str(error) or f"more than {MOST_FILES:,} watched files changed"
            self._workspace.person.fault(f"a command's changes were not checked, because {cause}.")
            self._unread = paths.union(self._before)
            self._before.clear()

    def _compare(self, path: str, before: str | None) -> None:
        call = self._call
        try:
            after = self._workspace.read_text(self._root, path)
        except Unreadable:
            return
        existed = path not in self._absent
        if call.original is not None and after is not None:
            # The host's own account leaves out what others did between this call's two events.
            before, existed = decode(call.original.encode(errors="replace")), True
            after = call.edits[0].applied_to(before) or after
        is_binary = after is None and os.path.isfile(os.path.join(self._root, path))
        was_binary = before is None and existed
        if before != after or is_binary or was_binary:
            whole = path in self._snapshot["written"] or not existed
            self.by_path[path] = FileChange(before, after, kinds_of_change(whole=whole, existed=existed))

    def _compare_marked(self) -> None:
        """Of a file that was not copied, the lines that stayed stand in for its earlier text."""
        for path, (then, recorded, marks) in self._snapshot["marks"].items():
            now = stamp(os.path.join(self._root, path))
            if then is not None and then == now:
                continue
            try:
                content = read_inside(self._root, path)
            except Unreadable:
                continue
            if content is None or checksum(content) != recorded:
                from dd_hooks.checks.files.diffs import marked_lines

                existed, after = then != (), decode(content)
                kinds = kinds_of_change(
                    whole=path in self._snapshot["written"] or not existed, existed=existed
                )
                self.by_path[path] = FileChange(marked_lines(after, marks) or None, after, kinds)

    def _follow_moves(self) -> None:
        project, cwd = self._workspace.project, self._cwd
        for edit in self._call.edits:
            path, origin = project.relative(edit.path, cwd), project.relative(edit.moved_from, cwd)
            if path in self.by_path and origin in self.by_path:
                self._rename(path, origin, self.by_path[origin].before)

    def _follow_renames(self) -> None:
        """A file that was overwritten by a move counts as new, since its own past is gone."""
        written = self._snapshot["written"]
        changes = self.by_path.items()
        added = {path: c.after for path, c in changes if c.after and (c.before is None or path in written)}
        removed = {path: c.before for path, c in changes if c.before and c.after is None}
        if any(
            self.by_path[path].before is None and self._workspace.index.file_checks(path) for path in added
        ):
            from dd_hooks.tracking.from_git import removed_elsewhere

            removed = removed_elsewhere(self._workspace, self._snapshot) | removed
        if not added:
            return
        from dd_hooks.checks.files.diffs import renames

        for path, origin in renames(removed, added).items():
            self._rename(path, origin, removed[origin])

    def _rename(self, path: str, origin: str, text: str | None) -> None:
        drafts = self._workspace.agent.folder / DRAFTS
        if digest(self._root, origin) in drafts.names():
            drafts.remove(digest(self._root, origin))
            self.by_path.pop(origin, None)
            return
        self.origins[path] = origin
        self.by_path[path].before, self.by_path[path].moved_from = text, origin
        self.by_path.pop(origin, None)

    def _drop_those_of_others(self) -> None:
        started = snapshot_taken = self._snapshot["started"]
        if milliseconds := self._call.milliseconds:  # the rest was the wait for permission
            started = max(started, time.time_ns() - milliseconds * 1_000_000 - _HOST_LAG)
        rivals = RunningCalls(self._workspace.project, self._workspace.agent.name).rivals(started)
        for path in list(self.by_path):
            when = self._changed_at(path)
            # It was moved with its folder, or the file system's clock lags.
            if when < snapshot_taken - _CLOCK_LAG:
                when = 0
            too_early = 0 < when < started - _CLOCK_LAG and path not in self.origins
            if too_early or any(self._may_be_theirs(path, when, *rival) for rival in rivals):
                del self.by_path[path]
        if self._snapshot["with_git"] and self.by_path:
            from dd_hooks.tracking.from_git import note_what_git_brought

            note_what_git_brought(self._workspace, self._snapshot, self._head, self.by_path)

    def _may_be_theirs(self, path: str, when: int, rival: OpenCall, ended: int) -> bool:
        during = when == 0 or rival["started"] - _CLOCK_LAG <= when <= ended
        return path in rival["paths"] or (
            rival["writes_unnamed"] and during and path not in self._snapshot["named"]
        )

    def _changed_at(self, path: str) -> int:
        """The latest that the file can have changed; 0 if it is gone."""
        try:
            status = os.stat(os.path.join(self._root, path))
        except OSError:
            return 0
        when = max(status.st_mtime_ns, status.st_ctime_ns) if os.name == "nt" else status.st_ctime_ns
        return when if when % 1_000_000_000 else when + 2_000_000_000
