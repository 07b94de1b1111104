"""Which calls are changing a working tree, so that no agent is blamed for another's work.

A call is a file named `<agent>-<call>`. When it ends, `.<time>` is added for as long as others may ask.
"""

from __future__ import annotations

import os
import time

from dd_hooks.engine.native import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.project import Project
    from dd_hooks.tracking.shapes import OpenCall

# Claude Code's longest foreground command. A call that was refused or interrupted never reports its end.
_LONGEST_CALL_NS = 600 * 1_000_000_000


class RunningCalls:
    def __init__(self, project: Project, agent: str) -> None:
        self._folder, self._agent = project.state / "calls", agent

    def _name(self, call_id: str) -> str:
        return f"{self._agent}-{digest(call_id)}"

    def begin(self, call_id: str, paths: list[str], *, writes_unnamed: bool, background: str = "") -> None:
        call: OpenCall = {
            "started": time.time_ns(),
            "paths": paths,
            "writes_unnamed": writes_unnamed,
            "background": background,
        }
        self._folder.save(self._name(call_id), call)

    def end(self, call_id: str) -> None:
        self._end(self._name(call_id))

    def rivals(self, since: int) -> list[tuple[OpenCall, int]]:
        """Other agents' calls, and anyone's background commands, that ran after `since`; with their ends."""
        found = []
        for name in self._folder.names():
            call: OpenCall | None = self._folder.load(name)
            if call and (call["background"] or not name.startswith(self._agent)):
                ended = _end_time(name) or call["started"] + _LONGEST_CALL_NS
                if ended >= since:
                    found.append((call, ended))
        return found

    def end_own(self, notice: str = "") -> None:
        """End this agent's calls that never reported back, or the background ones that a notice names."""
        for name in self._folder.names():
            if name.startswith(self._agent) and not _end_time(name):
                call: OpenCall | None = self._folder.load(name)
                marks = call["background"].split() if call else []
                if any(mark in notice for mark in marks) if notice else not marks:
                    self._end(name)

    def _end(self, name: str) -> None:
        now = time.time_ns()
        others = [other for other in self._folder.names() if other != name]
        try:
            if all(map(_end_time, others)):  # nobody is left to ask
                for finished in (name, *others):
                    self._folder.remove(finished)
                return
            os.replace(self._folder.file(name), self._folder.file(f"{name}.{now}"))
            for other in others:
                last_seen = _end_time(other) or os.stat(self._folder.file(other)).st_mtime_ns
                if now - last_seen > _LONGEST_CALL_NS:
                    self._folder.remove(other)
        except OSError:  # another process tidied first
            pass


def _end_time(name: str) -> int:
    ending = name.partition(".")[2]
    return int(ending) if ending.isdecimal() else 0
