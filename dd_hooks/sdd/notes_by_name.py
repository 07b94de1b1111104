"""Notes as the first release kept them: in `projects/<name>/`, shared by all projects of that name.

Each such project gets a copy, since nothing says whose a note was. The originals stay, and a server of
that release may still be changing them.
"""

import json
import os
from pathlib import Path

from dd_hooks.engine.native import sha256
from dd_hooks.sdd.arrivals import Arrivals
from dd_hooks.sdd.keys import file_of
from dd_hooks.state.files import write_atomically
from dd_hooks.state.folder import Folder
from dd_hooks.state.identity import Identity, known_repositories
from dd_hooks.state.project import Project

BY_NAME = "projects"
# Not in identity.json, where other releases would take an unknown key for damage.
_RECORD = "adopted.json"
Seen = dict[str, list[str]]  # for each file of a folder by name: its time and size, and its hash


def adopt(data: Folder, project: Project, project_name: str, own: Folder, identity: Identity) -> None:
    """Take over what has changed there since the last look. With nothing new, nothing is written."""
    current = file_of("-".join(project_name.lower().replace("/", " ").split())).removesuffix(".md")
    for name in dict.fromkeys([*identity.adopted, current]):
        source = Path((data / BY_NAME).file(name))
        if not source.is_dir():
            continue
        if _listing(source) == {file: seen[0] for file, seen in _record(own).get(name, {}).items()}:
            continue
        with project.lock_store():
            record = _record(own)
            own.make()
            arrivals = Arrivals(source, Path(own.path), is_first=name not in identity.adopted)
            record[name] = _catch_up(source, arrivals, record.get(name))
            write_atomically(own.file(_RECORD), json.dumps(record).encode(), mode=0o600)
            if name not in identity.adopted:
                identity.adopted.append(name)
                identity.save(own)


def _catch_up(source: Path, arrivals: Arrivals, before: Seen | None) -> Seen:
    listing, now = _listing(source), {}
    if before is None:
        before = {
            file: ["", sha256((source / file).read_bytes())] for file in arrivals.taken_earlier(listing)
        }
    for file, version in listing.items():
        known_version, known_hash = before.get(file, ["", ""])
        now[file] = [version, known_hash]
        if version != known_version:
            now[file][1] = sha256((source / file).read_bytes())
            if now[file][1] != known_hash:
                arrivals.take(file)
    for file in before.keys() - listing.keys():
        arrivals.follow_deletion(file)
    return now


def _listing(source: Path) -> dict[str, str]:
    listing = {}
    for folder, _, names in os.walk(source):
        inner = Path(folder).relative_to(source).as_posix()
        for name in names:
            if name.endswith(".md") and os.path.isfile(path := os.path.join(folder, name)):
                status = os.stat(path)
                listing[f"{inner}/{name}"] = f"{status.st_mtime_ns} {status.st_size}"
    return listing


def _record(own: Folder) -> dict[str, Seen]:
    try:
        stored = json.loads(own.read(_RECORD) or b"")
        return {
            name: {file: [version, checksum] for file, (version, checksum) in seen.items()}
            for name, seen in stored.items()
        }
    except (ValueError, TypeError, AttributeError):
        return {}


def adopters(data: Folder) -> dict[str, int]:
    """For each folder by name, how many repositories have copied it."""
    adopted = [name for identity in known_repositories(data).values() for name in identity.adopted]
    return {name: adopted.count(name) for name in (data / BY_NAME).names()}
