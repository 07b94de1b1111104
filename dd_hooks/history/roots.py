"""Where the project lay, for a transcript that may have been made on another machine."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from dd_hooks.history.worktrees import CLAUDES_WORKTREE
from dd_hooks.hosts.entries import Entry, ToolCall
from dd_hooks.hosts.protocol import Heading
from dd_hooks.state.project import Project, relative_to

REDACTED = "REDACTED"  # Entire's word for a run of letters, digits and slashes that looks random
_REDACTED_PATH = re.compile(rb"(?<![\w./@+-])/[\w./@+-]{0,500}REDACTED[\w./@+-]{0,500}")
_MOST_FOLDERS = 40  # in a path


def likely_root(project: Project, cwd: str) -> str:
    if worktree := CLAUDES_WORKTREE.match(cwd):  # they lie inside, and are soon removed
        return os.path.normpath(os.path.join(worktree[0], project.prefix))
    if relative_to(project.root, cwd) is not None:
        return project.root
    above, name, below = f"{cwd}/".rpartition(f"/{os.path.basename(project.root)}/")
    if name and os.path.isdir(os.path.join(project.root, below.replace("\0", ""))):
        return above + name.removesuffix("/")
    return os.path.normpath(os.path.join(cwd, project.prefix)) if project.prefix else cwd


def folder_shown_by_paths(project: Project, heading: Heading, entries: Iterable[Entry]) -> str:
    """The working folder of a transcript that does not spell it out, or nothing if no path shows it."""
    votes: Counter[str] = Counter()
    for path in _whole_paths(entries):
        for folder, rest in _splits(path):
            if hashlib.sha256(folder.encode(errors="replace")).hexdigest() == heading.cwd_hash:
                return folder
            if _could_be(folder, heading.cwd or REDACTED, rest, _top_of(project)):
                votes[folder] += 1
    return max(votes, key=lambda folder: (votes[folder], -len(folder)), default="")


def with_root_restored(line: bytes, theirs: str, ours: str) -> bytes:
    """Each redacted path that leads into their project is spelled as ours."""

    def restored(path: re.Match[bytes]) -> bytes:
        for folder, rest in _splits(path[0].decode()):
            if REDACTED in folder and _could_be(theirs, folder, rest, ours):
                whole = os.path.join(ours, rest) if rest else ours
                return json.dumps(whole, ensure_ascii=False)[1:-1].encode(errors="replace")
        return path[0]

    return _REDACTED_PATH.sub(restored, line)


def _could_be(folder: str, redacted: str, rest: str, ours: str) -> bool:
    """If the folder's own name is lost too, `rest` must lead to a place that we have."""
    start = redacted.partition(REDACTED)[0]
    end = redacted.rpartition(REDACTED)[2]
    if not (folder.startswith(start) and folder.endswith(end)):
        return False
    return "/" in end or bool(rest and os.path.exists(os.path.join(ours, os.path.dirname(rest) or rest)))


def _top_of(project: Project) -> str:
    return project.checkout.top if project.checkout else project.root


def _whole_paths(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        path = entry.call.first_path if isinstance(entry, ToolCall) else None
        if path and path.startswith("/") and REDACTED not in path:
            yield path


def _splits(path: str) -> Iterator[tuple[str, str]]:
    """Each folder on the way, from the outermost, with what follows it."""
    names = path.split("/", _MOST_FOLDERS)
    for count in range(2, len(names) + 1):
        yield "/".join(names[:count]), "/".join(names[count:])
