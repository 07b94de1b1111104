"""The one door from `hook` to `memory`, opened only when the index is stale."""

from __future__ import annotations

from dd_hooks.state.refresh import refreshed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.index import Index
    from dd_hooks.state.project import Project

_SECONDS_TO_BUILD = 4.0


def fresh_index(project: Project, *, thorough: bool) -> Index:
    def build(previous: Index | None) -> bytes:
        from dd_hooks.memory import indexing

        return indexing.build(project.root, previous, _SECONDS_TO_BUILD)

    return refreshed(project, build, thorough=thorough)
