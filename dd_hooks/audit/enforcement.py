"""When a rule was enforced. Time under `watch` is not, since the agent heard nothing then."""

from functools import cached_property

from dd_hooks.history.sources import in_utc
from dd_hooks.memory.enforcing import Switch, is_enforced, switches_of
from dd_hooks.memory.format.schema import LIVE, Memory
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store

_WAS_LIVE = (*LIVE, "superseded")


def went_live(memory: Memory) -> str | None:
    """None if it never did, as a rejected candidate; empty if it does not say when."""
    if accepted := in_utc(memory.first_accepted):
        return accepted
    archived = (memory.review.model_extra or {}).get("archived")
    former_status = archived.get("from") if isinstance(archived, dict) else None
    if memory.status in _WAS_LIVE or former_status in _WAS_LIVE:
        return in_utc(memory.created)
    return None


class Timelines:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, once_live: list[MemoryFile]) -> list[Switch]:
        """Each time that a rule, or one in its place, began or ceased to be enforced, oldest first."""
        timeline = []
        for loaded in once_live:
            since = went_live(loaded.memory) or ""
            switches = self._switches(loaded, since)
            at_first = not switches[0].enforced if switches else is_enforced(loaded.memory)
            timeline += [Switch(at=since, enforced=at_first), *switches]
        dated = [switch for switch in timeline if switch.at]
        return sorted(dated or timeline, key=lambda switch: switch.at)

    def _switches(self, loaded: MemoryFile, since: str) -> list[Switch]:
        """A switch that was made by hand, or by an earlier release, is known only to git."""
        switches = [Switch(at=in_utc(each.at), enforced=each.enforced) for each in switches_of(loaded.memory)]
        enforced = is_enforced(loaded.memory)
        if switches and switches[-1].enforced == enforced:
            return switches
        changed = self._watch_changed.get(loaded.path, "")
        if changed > max([since, *(each.at for each in switches)]):
            switches.append(Switch(at=changed, enforced=enforced))
        return switches

    @cached_property
    def _watch_changed(self) -> dict[str, str]:
        """For each memory's file, when a commit last edited `"enforce": "watch"` into it or out of it."""
        project = self._store.project
        folders = [source.folder for source in self._store.sources() if source.kind in ("project", "package")]
        options = ("-z", "--relative", "--name-only", "--diff-filter=M", "--format=%x01%aI")
        listed = Repository(project, project.home.env).ask_git(
            "log", *options, '-G"enforce": *"watch"', "--", *folders
        )
        changed: dict[str, str] = {}
        time = ""
        for field in listed or []:
            if field.startswith("\1"):
                time = in_utc(field[1:])
            else:
                changed.setdefault(field.lstrip("\n"), time)
        return changed
