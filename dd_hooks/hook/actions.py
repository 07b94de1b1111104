"""The actions of a call of a file tool, and of a prompt."""

from __future__ import annotations

import os

from dd_hooks.engine.actions import Action
from dd_hooks.state.project import absolute_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.event import Call
    from dd_hooks.state.project import Project

_MOST_NAMES = 2000  # of a prompt's words, this many are looked up on disk
_AROUND_A_PATH = "\"'`()[]{}<>,;:!?*“”‘’"


def trigger_paths(project: Project, path: str, cwd: str) -> list[str]:
    """A path as triggers see it: relative, and with a closing slash if it is a folder."""
    names = project.names(path, cwd)
    return [name + "/" for name in names] if names and _is_folder(project, names[0], path) else names


def _is_folder(project: Project, name: str, spelled: str) -> bool:
    return os.path.isdir(os.path.join(project.root, name)) or spelled.endswith("/")


def search_action(project: Project, pattern: str, where: str, cwd: str) -> Action:
    paths = trigger_paths(project, where, cwd) if where else []
    if paths and not os.path.lexists(os.path.join(project.root, paths[0])):
        paths = [paths[0].removesuffix("/") + ending for ending in ("", "/")]  # it could be either
    return Action("search", paths, pattern)


def change_kinds(project: Project, path: str, *, whole: bool, existed: bool | None = None) -> tuple[str, ...]:
    if existed is None:
        existed = os.path.lexists(os.path.join(project.root, path))
    return kinds_of_change(whole=whole, existed=existed)


def kinds_of_change(*, whole: bool, existed: bool) -> tuple[str, ...]:
    """Replacing a file is a write, and an edit too if it exists."""
    if whole:
        return ("write", "edit") if existed else ("write",)
    return ("edit",) if existed else ("edit", "write")


def tool_actions(project: Project, call: Call, cwd: str) -> list[Action]:
    actions = [Action("read", names) for path in call.reads if (names := project.names(path, cwd))]
    if call.search:
        actions.append(search_action(project, call.search[0], call.search[1] or ".", cwd))
    for edit in call.edits:
        if names := project.names(edit.path, cwd):
            kinds = (
                ("edit",)
                if edit.content is None
                else change_kinds(project, names[0], whole=True, existed=edit.existed)
            )
            actions += [Action(kind, names, edit.text) for kind in kinds]
    return actions


def prompt_actions(project: Project, prompt: str, cwd: str) -> list[Action]:
    named: list[str] = []
    attached: list[str] = []
    quoted = ["@" + rest.partition('"')[0] for rest in prompt.split('@"')[1:]]
    spaced = [part for mark in "`\"'" for part in prompt.split(mark)[1::2] if " " in part and "/" in part]
    words = dict.fromkeys([*quoted, *prompt.replace("](", " ").split(), *spaced])
    # Words that look like paths go first, so that a long paste cannot crowd them out.
    for word in sorted(words, key=lambda word: "/" not in word and "@" not in word)[:_MOST_NAMES]:
        is_attached = word.lstrip(_AROUND_A_PATH).startswith("@")
        paths = _existing(project, word, cwd, folders=is_attached or "/" in word)
        named += paths
        attached += paths * is_attached
    reads = [Action("search" if path.endswith("/") else "read", [path]) for path in attached]
    return [Action("prompt", list(dict.fromkeys(named)), prompt), *reads]


def _existing(project: Project, word: str, cwd: str, *, folders: bool) -> list[str]:
    """The path that a word names. A bare word such as "tests" is not taken for a folder."""
    bare = word.lstrip(_AROUND_A_PATH + "@").rstrip(_AROUND_A_PATH + ".")
    exists = os.path.exists if folders else os.path.isfile
    for name in dict.fromkeys((word.removeprefix("@"), bare, bare.partition("#")[0].partition(":")[0])):
        for folder in dict.fromkeys((cwd, project.root)):
            if len(name) < 300 and exists(absolute_path(name, folder)):
                return trigger_paths(project, name, folder)
    return []
