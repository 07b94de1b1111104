"""Creating `.dd/`, and keeping personal settings out of git."""

import os
import re
from pathlib import Path

from dd_hooks.engine.text import counted, one_line
from dd_hooks.importers.v1 import unmigrated, v1_files
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store
from dd_hooks.state.files import write_atomically
from dd_hooks.state.json_files import serialise
from dd_hooks.state.project import CONFIG, MEMORIES, Project


def create_store(root: Path) -> bool:
    """Whether the store is new. An existing one keeps its config, and so its guard."""
    is_new = not (root / ".dd").is_dir()
    (root / MEMORIES).mkdir(parents=True, exist_ok=True)
    if is_new:
        project_id = re.sub(r"[^a-z0-9_-]+", "-", root.name.lower()).strip("-") or "project"
        write_atomically(
            str(root / CONFIG), serialise({"project_id": project_id, "guard": "checks", "early": True})
        )
    return is_new


def unmigrated_store(project: Project) -> str:
    """The warning is empty unless `.dd/` has v1 files that `migrate` has not converted."""
    if not v1_files(project.root):
        return ""
    waiting = unmigrated(project.root, {summary["id"] for summary in Store(project).summaries()})
    if not waiting:
        return ""
    files = counted(len(waiting), "file of a v1 store is", "files of a v1 store are")
    return f"{files} not delivered, such as {one_line(waiting[0])}. Run `dd-hooks migrate`."


def _set_excluded(project: Project, path: Path, excluded: bool) -> str:
    """Add or remove our entry in this clone's own ignore file. Gives its path, if it is in the clone."""
    if project.checkout is None or not path.parent.is_relative_to(project.checkout.top):
        return ""
    name = path.relative_to(project.checkout.top).as_posix()
    exclude = Path(project.checkout.common_dir, "info", "exclude")
    pattern = b"/" + os.fsencode(re.sub(r"[\\*?\[]", r"\\\g<0>", name))
    content = exclude.read_bytes() if exclude.exists() else b""
    # An editor may have changed the line ends, or dropped the blank line before the entry.
    our_entry = re.compile(rb"(?m)(^\r?\n)?^# dd-hooks\r?\n" + re.escape(pattern) + rb"\r?(\n|\Z)")
    if excluded and not our_entry.search(content):
        exclude.parent.mkdir(exist_ok=True)
        write_atomically(str(exclude), content + b"\n# dd-hooks\n" + pattern + b"\n")
    elif not excluded and our_entry.search(content):
        write_atomically(str(exclude), our_entry.sub(b"", content))
    return name


def let_git_see(project: Project, path: Path) -> None:
    _set_excluded(project, path, False)


def keep_out_of_git(project: Project, path: Path) -> str | None:
    """Gives a warning if git already tracks the file."""
    if not (name := _set_excluded(project, path, True)):
        return None
    if not Repository(project, os.environ).ask_git("ls-files", "-z", "--", str(path)):
        return None
    return f"git tracks {name}, which now holds this machine's paths. Untrack it, or use `init --shared`."
