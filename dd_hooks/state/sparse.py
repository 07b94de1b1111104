"""Noticing that a sparse checkout has left the store out."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.state.project import Project

_SECONDS_FOR_GIT = 3


def hidden_store(project: Project, env: Mapping[str, str]) -> str:
    """The problem and its remedy, or nothing."""
    checkout = project.checkout
    if checkout is None or not os.path.exists(os.path.join(checkout.git_dir, "info", "sparse-checkout")):
        return ""
    from dd_hooks.state.git import Git, GitError

    try:
        entries = Git(project, env, _SECONDS_FOR_GIT).fields("ls-files", "-z", "-t", "--", ".dd")
    except GitError:
        return ""
    skipped = (entry.removeprefix("S ") for entry in entries if entry.startswith("S "))
    if all(os.path.lexists(os.path.join(project.root, path)) for path in skipped):
        return ""
    return (
        "This sparse checkout leaves out .dd/, so its memories are not delivered. "
        f"At the top of the repository, run `git sparse-checkout add {project.prefix}.dd`."
    )
