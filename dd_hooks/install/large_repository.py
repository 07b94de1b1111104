"""Whether git's file monitor would make the hook quicker here."""

import os
from collections.abc import Iterator

from dd_hooks.hosts.setup import Diagnosis
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import Project
from dd_hooks.tracking.listing import is_large
from dd_hooks.tracking.monitor import NO_TOKEN, touched_since

_SECONDS_FOR_GIT = 10
_COST = "This repository is large, and git looks through it around each command that may write files."


def monitor_advice(project: Project) -> Iterator[Diagnosis]:
    if os.name == "nt" or not (project.checkout and is_large(project.checkout)):
        return
    git = Git(project, os.environ, _SECONDS_FOR_GIT)
    try:
        has_monitor = "fsmonitor--daemon" in git.line("version", "--build-options")
        is_wanted = git.wants_monitor()
    except GitError:  # a missing git has a verdict of its own
        return
    if is_wanted and touched_since(project.checkout, NO_TOKEN):
        yield Diagnosis(
            "ok", "Git's file monitor is running, and spares the hook a search of the repository."
        )
    elif not has_monitor:
        yield Diagnosis("warning", f"{_COST} A newer git has a file monitor that spares most of that.")
    elif is_wanted:
        yield Diagnosis("warning", f"{_COST} Its file monitor does not answer. `git status` starts it.")
    else:
        remedy = "To use git's own file monitor, run `git config core.fsmonitor true`, and then `git status`."
        yield Diagnosis("warning", f"{_COST} {remedy}")
