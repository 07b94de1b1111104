"""The names by which checks know a path that a call reads, edits, writes or removes."""

from __future__ import annotations

import os

from dd_hooks.checks.files.change import kinds_of_change
from dd_hooks.engine.globs import HOME
from dd_hooks.engine.paths import absolute_path, home_folder, relative_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.files.tree import WorkingTree
    from dd_hooks.engine.call import Call
    from dd_hooks.shell.model import Effect
    from dd_hooks.state.project import Project


def named_by_call(call: Call) -> list[tuple[str, str]]:
    """Return each kind of touch with its path, as a call that is no command line spells it."""
    # A glob among the reads is no file: its filter says which are read.
    named = [("read", path) for path in call.reads if not (call.filters and "*" in path)]
    if call.search and call.search_shows_text:
        _, where = call.search
        named.append(("read", where))
    for edit in call.edits:
        if edit.deletes:
            named.append(("remove", edit.path))
        elif edit.content is None:
            named.append(("edit", edit.path))
        else:
            named.append(("write", edit.path))
        named.append(("remove", edit.moved_from))
    return named


def named_in(effects: list[Effect]) -> list[tuple[str, str]]:
    named = []
    for effect in effects:
        if effect.kind == "search" or effect.is_vague:
            continue
        kind = "read" if effect.kind == "load" else effect.kind
        named.append((kind, effect.path))
    return named


def touches_in_project(
    project: Project, tree: WorkingTree, kind: str, path: str, cwd: str
) -> list[tuple[str, str]]:
    """Return each kind of touch with each name of the path. A folder counts only when it is removed."""
    real = project.relative(path, cwd)
    if real is None:
        return []
    if os.path.isdir(os.path.join(project.root, real)):
        if kind == "remove":
            return [("delete", real + "/")]
        return []
    names = project.names(path, cwd)
    if kind == "read":
        return [("read", name) for name in names]
    if kind == "remove":
        return [("delete", name) for name in names]
    touches = []
    for change in kinds_of_change(whole=kind == "write", existed=tree.exists(project.root, real)):
        touches += [(change, name) for name in names]
    return touches


def touches_in_home(project: Project, kind: str, path: str, cwd: str) -> list[tuple[str, str]]:
    """Return the touches of a path in the home folder, by its name alone: nothing there is looked at."""
    absolute = absolute_path(path, cwd)
    if not absolute:
        return []
    home = home_folder(project.home.env)
    in_home = relative_to(home, os.path.normpath(absolute))
    if in_home is None:
        return []
    name = HOME + in_home
    if kind == "remove":  # it may be a folder
        return [("delete", name), ("delete", f"{name}/".replace("//", "/"))]
    if kind == "write":
        return [("write", name), ("edit", name)]
    return [(kind, name)]
