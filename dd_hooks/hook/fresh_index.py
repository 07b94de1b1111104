"""Opening the index, and rebuilding it first if it is stale. The only door from `hook` to `memory`."""

from __future__ import annotations

from dd_hooks.state.index import FILE_NAME, Index
from dd_hooks.state.lock import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.project import Project

_SECONDS_TO_BUILD = 4.0
_SECONDS_TO_WAIT = 5.5


def fresh_index(project: Project, *, thorough: bool, seconds: float = _SECONDS_TO_BUILD) -> Index:
    """Check, lock, check again, build, replace. Without a usable state folder the index lives in memory."""
    index = Index.stored(project)
    if index and index.is_fresh(project.root, thorough=thorough):
        return index
    try:
        lock = Lock(project.state, "index.lock", _SECONDS_TO_WAIT)
    except TimeoutError:
        return index or _rebuild(project, None, 1.0)
    except OSError:
        return _rebuild(project, index, seconds)
    with lock:
        if index:
            index.close()
        index = Index.stored(project)
        if index and index.is_fresh(project.root, thorough=thorough):
            return index
        return _rebuild(project, index, seconds)


def _rebuild(project: Project, previous: Index | None, seconds: float) -> Index:
    from dd_hooks.memory.indexing import build

    try:
        content = build(project.root, previous, seconds)
    finally:
        if previous:
            previous.close()
    try:
        project.state.write(FILE_NAME, content)
    except OSError:  # the agent's record will fail in the same way, and the person hears of that
        pass
    return Index.of(content)
