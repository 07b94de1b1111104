"""Creating `.dd/`, and keeping personal settings out of git."""

import os
import re
from pathlib import Path

from dd_hooks.memory.json_files import serialise
from dd_hooks.state.files import write_atomically
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import CONFIG, MEMORIES, Project


def create_store(root: Path) -> bool:
    """Whether the store is new. An existing one keeps its config, and so its guard."""
    is_new = not (root / ".dd").is_dir()
    (root / MEMORIES).mkdir(parents=True, exist_ok=True)
    if is_new:
        project_id = re.sub(r"[^a-z0-9_-]+", "-", root.name.lower()).strip("-") or "project"
        write_atomically(str(root / CONFIG), serialise({"project_id": project_id, "guard": "checks"}))
    return is_new


def keep_out_of_git(project: Project, path: Path) -> str | None:
    """Ignore a file in this clone only. Gives a warning if git already tracks it."""
    if (
        project.checkout is None
        or not path.parent.is_relative_to(project.root)
        or path.name == ".claude.json"
    ):
        return None
    name = path.relative_to(project.checkout.top).as_posix()
    exclude = Path(project.checkout.common_dir, "info", "exclude")
    pattern = os.fsencode("/" + re.sub(r"[\\*?\[]", r"\\\g<0>", name))
    content = exclude.read_bytes() if exclude.exists() else b""
    if pattern not in content.splitlines():
        exclude.parent.mkdir(exist_ok=True)
        write_atomically(str(exclude), content + b"\n" * (content[-1:] not in (b"", b"\n")) + pattern + b"\n")
    try:
        tracked = Git(project, os.environ, 10).fields("ls-files", "-z", "--", str(path))
    except GitError:
        return None
    return (
        f"git tracks {name}, which now holds this machine's paths. Untrack it, or use `init --shared`."
        if tracked
        else None
    )
