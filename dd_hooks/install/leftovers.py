"""What an earlier tool or release left, and a person should attend to."""

import os
from collections.abc import Iterator

from dd_hooks.engine.text import counted, one_line
from dd_hooks.importers.v1 import unmigrated, v1_files
from dd_hooks.memory.store import Store
from dd_hooks.sdd.notes_by_name import BY_NAME, adopters
from dd_hooks.state.folder import data_folder
from dd_hooks.state.project import Project


def leftovers(project: Project) -> Iterator[str]:
    if v1_files(project.root):
        waiting = unmigrated(project.root, {summary["id"] for summary in Store(project).summaries()})
        if waiting:
            files = counted(len(waiting), "file of a v1 store is", "files of a v1 store are")
            yield f"{files} not delivered, such as {one_line(waiting[0])}. Run `dd-hooks migrate`."
    data = data_folder(os.environ)
    for name, count in adopters(data).items():
        if count > 1:
            yield (
                f"{count} repositories have copied the private notes in {(data / BY_NAME).file(name)}, which "
                "were kept by project name. Delete from each what is not its own, and then that folder."
            )
