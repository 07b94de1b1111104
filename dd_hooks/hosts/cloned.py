"""Whether whoever wrote the repository may have written a settings file."""

from collections.abc import Mapping
from pathlib import Path

from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import Project, checkout_around

_SECONDS_FOR_GIT = 30


def may_be_cloned(path: Path, folder: Path, project: Project, env: Mapping[str, str]) -> bool:
    """`folder` is one above the file, whose checkout is asked.

    The file is the person's own only if git says that it is untracked, and no link leads to it.
    """
    checkout = checkout_around(str(folder))
    if checkout is None or path.resolve() != path:
        return True
    git = Git(Project(checkout.top, checkout, project.home), env, _SECONDS_FOR_GIT)
    try:
        tracked = git.fields("ls-files", "-z")
    except GitError:
        return True
    # A tracked folder above it is a submodule. Some file systems ignore case.
    inside = path.relative_to(checkout.top)
    names = {name.as_posix().casefold() for name in [inside, *inside.parents]}
    return any(name.casefold() in names for name in tracked)
