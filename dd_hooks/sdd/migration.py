"""Bringing over, once, the notes that release 0.1 kept in `projects/<name>/` of the data folder.

All projects of one name shared that folder, and nothing says whose a note was. So each gets a copy, and the
originals stay. Releases 0.2 and 0.3 made such copies too, and what was done with those since must stand.
"""

import os
import shutil
from pathlib import Path

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.native import sha256
from dd_hooks.sdd.document import Document, parse
from dd_hooks.sdd.keys import file_of
from dd_hooks.state.files import discard, write_atomically
from dd_hooks.state.folder import Folder
from dd_hooks.state.identity import Identity, known_repositories
from dd_hooks.state.project import Project

BY_NAME = "projects"
_MIGRATED = "migrated"  # has an empty file for each folder by name that has been brought over
_SCOPES = {"notes": "project", "personal": "personal"}


def migrate_notes(data: Folder, project: Project, project_name: str, own: Folder, identity: Identity) -> None:
    """One that is interrupted is done again, and passes over what it had copied."""
    folder_name = file_of("-".join(project_name.lower().replace("/", " ").split())).removesuffix(".md")
    for name in dict.fromkeys([*identity.adopted, folder_name]):
        source = Path((data / BY_NAME).file(name))
        if not source.is_dir() or os.path.exists((own / _MIGRATED).file(name)):
            continue
        with project.lock_store():
            own.make()
            was_copied_before = name in identity.adopted
            _bring_over(source, Path(own.path), was_copied_before)
            if not was_copied_before:
                identity.adopted.append(name)
                identity.save(own)
            (own / _MIGRATED).claim(name)


def unclaimed_folders(data: Folder) -> list[Folder]:
    """These belong to projects that have not used notes since, and may have personal ones."""
    adopted = {name for identity in known_repositories(data).values() for name in identity.adopted}
    return [data / BY_NAME / name for name in (data / BY_NAME).names() if name not in adopted]


def erase_original(original: Folder, document_id: int) -> None:
    """A note's text and history also stay in the folder that it was copied from."""
    source = Path(original.path)
    for file in _files_in(source):
        if (note := _note(source, file)) and note.id == document_id:
            discard(str(source / file))
    (original / "history").remove(str(document_id))


def _bring_over(source: Path, own: Path, was_copied_before: bool) -> None:
    """Of two texts of one note, one stands and the other goes into its history."""
    files = _not_yet_copied(source, own) if was_copied_before else _files_in(source)
    our_notes = {file: note for file in _files_in(own) if (note := _note(own, file))}
    # A note keeps its id and its time of creation when it gets another key.
    our_files = {(note.id, note.created): file for file, note in our_notes.items()}
    for file in files:
        note = _note(source, file)
        our_file = file
        if note and was_copied_before and file not in our_notes:
            our_file = our_files.get((note.id, note.created), file)
        theirs = source / file
        ours = own / our_file
        if not ours.exists():
            _copy(theirs, ours)
        elif note is None or _are_equal(ours, theirs):  # an earlier version, or a broken file
            continue
        elif was_copied_before and _time(theirs) > _time(ours):
            _keep_as_version(ours, own, note.id)
            _copy(theirs, own / file)
            if our_file != file:
                ours.unlink()
        else:  # on a first copy it may be a namesake's, and so replaces nothing
            _keep_as_version(theirs, own, our_notes.get(our_file, note).id)


def _not_yet_copied(source: Path, own: Path) -> list[Path]:
    """Release 0.3 listed the hash of each file that it took. A copy by 0.2 has only its time."""
    files = _files_in(source)
    versions = {sha256(path.read_bytes()) for path in own.glob("history/*/*.md")}
    hashes = {file: sha256((source / file).read_bytes()) for file in files}
    unknown = [file for file in files if hashes[file] not in versions]
    if (own / "adopted.json").is_file():
        taken = (own / "adopted.json").read_text("utf-8", "replace")
        return [file for file in unknown if hashes[file] not in taken]
    copies = [own / file for file in files if _are_equal(own / file, source / file)]
    copied_at = min((path.stat().st_ctime_ns for path in copies), default=0)
    return [file for file in unknown if _time(source / file) >= copied_at]


def _files_in(top: Path) -> list[Path]:
    return [path.relative_to(top) for path in sorted(top.rglob("*.md")) if path.is_file()]


def _note(top: Path, file: Path) -> Document | None:
    folder, _, inner = file.as_posix().partition("/")
    if folder not in _SCOPES:
        return None
    try:
        return parse((top / file).read_bytes(), inner, _SCOPES[folder])
    except Invalid:
        return None


def _keep_as_version(path: Path, own: Path, note_id: int) -> None:
    history = own / "history" / str(note_id)
    if not any(_are_equal(version, path) for version in history.glob("*.md")):
        _copy(path, history / f"{_time(path)}.md")


def _time(path: Path) -> int:
    return path.stat().st_mtime_ns


def _are_equal(ours: Path, theirs: Path) -> bool:
    return ours.is_file() and ours.read_bytes() == theirs.read_bytes()


def _copy(path: Path, target: Path) -> None:
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_atomically(str(target), path.read_bytes(), mode=0o600)
    shutil.copystat(path, target)
