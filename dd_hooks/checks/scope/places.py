"""Where a call or a prompt is at work, which decides whether a package's memories apply."""

from __future__ import annotations

from dd_hooks.engine.globs import comparable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.engine.actions import Action
    from dd_hooks.shell.model import Line
    from dd_hooks.state.index import Index
    from dd_hooks.state.project import Project


_MOST_WORDS = 500


def places_of(project: Project, cwd: str, line: Line | None) -> list[str]:
    """The agent's folder, and what a command line enters or names; each with a closing slash."""
    named = [(cwd, cwd)]
    commands = line.commands if line else []
    for command in commands:
        if folder := command.scope.cwd:
            named.append((folder, folder))
            named += [(word.value.rpartition("=")[2], folder) for word in command.words]
    places = (project.relative(path, folder) for path, folder in list(dict.fromkeys(named))[:_MOST_WORDS])
    return [comparable(place) + "/" for place in places if place]


def is_in_package(package: str, planned: PlannedCall) -> bool:
    if not package:
        return True
    return any(place.startswith(package) for place in places_of(planned.project, planned.cwd, planned.line))


def located(
    actions: list[Action], index: Index, project: Project, cwd: str, line: Line | None
) -> list[Action]:
    if actions and index.header["packages"]:
        places = places_of(project, cwd, line)
        places += [comparable(path) + "/" for action in actions for path in action.paths]
        for action in actions:
            action.places = places
    return actions
