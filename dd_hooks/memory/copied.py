"""Memories that came into a package with a copied folder, and so have the ids of others.

Each counts in its package under an id that is derived from its path. Its file keeps the id that it has.
"""

import os
import uuid
from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath

from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import Project
from dd_hooks.state.shapes import Summary
from dd_hooks.state.sources import Source

_SECONDS_FOR_GIT = 2


def derived_id(file: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, os.fsencode(file).hex()))


def has_derived_id(summary: Summary) -> bool:
    return summary["source"] == "package" and summary["id"] == derived_id(summary["file"])


def id_in_name(file: str) -> str:
    return PurePosixPath(file).stem


def originals_of_copies(project: Project, summaries: list[Summary]) -> dict[str, str]:
    """For each file that is a copy, the one that keeps the id: the project's, or else the oldest."""
    by_id = defaultdict(list)
    for each in summaries:
        if each["source"] in ("project", "package"):
            name = id_in_name(each["file"])
            if each["id"] == name or has_derived_id(each):
                by_id[name].append(each)
    groups = [group for group in by_id.values() if len(group) > 1]
    if not groups:
        return {}
    added = _commit_order(project, sorted({Source.of(each).folder for group in groups for each in group}))

    def seniority(summary: Summary) -> tuple[bool, int, float, str]:
        file = summary["file"]
        age = (added[file], 0.0) if file in added else (len(added), _arrived(project.root, file))
        return summary["source"] != "project", *age, file

    ordered = [sorted(group, key=seniority) for group in groups]
    return {
        copy["file"]: first["file"]
        for first, *copies in ordered
        for copy in copies
        if copy["source"] == "package"
    }


def _commit_order(project: Project, folders: list[str]) -> dict[str, int]:
    options = "-z --reverse --format= --name-only --diff-filter=A --no-renames --relative --no-show-signature"
    if project.checkout:
        with suppress(GitError):  # both work, whichever is taken for the copy
            files = Git(project, project.home.env, _SECONDS_FOR_GIT).fields(
                "log", *options.split(), "--", *folders
            )
            return {file: number for number, file in enumerate(dict.fromkeys(files))}
    return {}


def _arrived(root: str, file: str) -> float:
    """By the `.dd/` around it, which an edit of a memory leaves alone."""
    try:
        return os.stat(os.path.join(root, PurePosixPath(file).parents[1])).st_ctime
    except OSError:
        return 0


def warnings_of_copies(originals: dict[str, str]) -> list[str]:
    """One for each store that was copied."""
    stores = {(os.path.dirname(copy), os.path.dirname(original)) for copy, original in originals.items()}
    return [
        f"{copy} has memories with the ids of those in {original}. Each counts in its own place. "
        "Delete the copies that do not belong there; `dd-hooks health` gives new ids for the rest."
        for copy, original in sorted(stores)
    ]
