"""Notes as the first release kept them: in `projects/<name>/`, shared by all projects of that name.

Each such project gets a copy, since nothing says whose a note was. The originals stay.
"""

import shutil
from pathlib import Path

from dd_hooks.sdd.keys import file_of
from dd_hooks.state.files import write_atomically
from dd_hooks.state.folder import Folder
from dd_hooks.state.identity import Identity, known_repositories

BY_NAME = "projects"


def adopt(data: Folder, project_name: str, own: Folder, identity: Identity) -> None:
    """Once for each name, and never over a file that the project has."""
    name = file_of("-".join(project_name.lower().replace("/", " ").split())).removesuffix(".md")
    source = Path((data / BY_NAME).file(name))
    if name in identity.adopted or not source.is_dir():
        return
    for file in source.rglob("*.md"):
        target = Path(own.path, file.relative_to(source))
        if not target.exists():
            target.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(str(target), file.read_bytes(), mode=0o600)
            shutil.copystat(file, target)
    identity.adopted.append(name)
    identity.save(own)


def adopters(data: Folder) -> dict[str, int]:
    """For each folder by name, how many repositories have copied it."""
    adopted = [name for identity in known_repositories(data).values() for name in identity.adopted]
    return {name: adopted.count(name) for name in (data / BY_NAME).names()}
