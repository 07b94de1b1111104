"""Which folder a Cursor transcript was made in, and which conversation a subagent's belongs to."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from dd_hooks.engine.paths import relative_to
from dd_hooks.hosts.entries import string
from dd_hooks.hosts.payload import parsed_object, part, parts
from dd_hooks.hosts.protocol import Transcript, in_files

_TRANSCRIPTS = "agent-transcripts"


def transcripts_of(roots: list[str], projects: Path) -> list[Transcript]:
    """A workspace's transcripts are filed under its path, with dashes for all but letters and digits."""
    found: dict[str, Transcript] = {}
    for folder in projects.glob(f"*/{_TRANSCRIPTS}"):
        slug = _slug(folder.parent.name)
        for root in roots:
            if not f"{slug}-".startswith(f"{_slug(root)}-"):
                continue
            workspaces = list(_folders_named(slug, os.path.dirname(root)))
            if slug == _slug(root) and root not in workspaces:  # it is a worktree that has been removed
                workspaces.append(root)
            for transcript in in_files(folder.rglob("*.jsonl")):
                cwd = _workspace_of(transcript, workspaces)
                if cwd and relative_to(root, cwd) is not None:
                    found[transcript.location] = replace(transcript, cwd=cwd)
    return list(found.values())


def _slug(path: str) -> str:
    return re.sub("[^a-z0-9]+", "-", path.lower()).strip("-")


def _folders_named(slug: str, parent: str) -> Iterator[str]:
    with suppress(OSError), os.scandir(parent) as children:
        for child in children:
            if not child.is_dir(follow_symlinks=False):
                continue
            if _slug(child.path) == slug:
                yield child.path
            elif slug.startswith(f"{_slug(child.path)}-"):
                yield from _folders_named(slug, child.path)


def _workspace_of(transcript: Transcript, workspaces: list[str]) -> str:
    """`shop/api` and `shop-api` are filed together. Then a transcript's paths must tell which it is of."""
    if len(workspaces) > 1:
        text = _text_of(Path(transcript.location))
        spelled = {json.dumps(each + os.sep, ensure_ascii=False)[1:-1]: each for each in workspaces}
        workspaces = [each for spelling, each in spelled.items() if spelling in text]
    return workspaces[0] if len(workspaces) == 1 else ""


def typed_words(said: str) -> str:
    """This gives a prompt without what Cursor has put around it."""
    _, opening, rest = said.partition("<user_query>")
    if opening:
        return rest.rsplit("</user_query>", 1)[0].strip()
    return "" if said.startswith("<") else said


def main_conversation(file: Path, prompt: str) -> str:
    """This gives the conversation that started a subagent with that first prompt, or else nothing.

    The editor files a subagent under its parent. The command line files it like any conversation.
    """
    if file.parent.name == "subagents":
        return file.parent.parent.name
    for folder in file.parents[:2]:
        if folder.name == _TRANSCRIPTS:
            starters = _tasks_in(folder, folder.stat().st_mtime_ns).get(prompt, [])
            others = [each for each in starters if each.stem != file.stem]
            # One prompt may have been given in several conversations.
            nearest = min(others, key=lambda each: abs(_changed(each) - _changed(file)), default=None)
            return nearest.stem if nearest else ""
    return ""


@lru_cache(maxsize=16)
def _tasks_in(folder: Path, _stamp: int) -> dict[str, list[Path]]:
    """This maps each prompt that was given to a subagent to the transcripts that gave it."""
    tasks: dict[str, list[Path]] = {}
    for file in sorted(folder.rglob("*.jsonl")):
        for line in _text_of(file).split("\n"):
            blocks = parts(part(parsed_object(line), "message"), "content") if '"Task"' in line else []
            for block in blocks:
                prompt = string(part(block, "input").get("prompt")).strip()
                if block.get("name") == "Task" and prompt:
                    tasks.setdefault(prompt, []).append(file)
    return tasks


def _text_of(file: Path) -> str:
    """A file that cannot be read is reported when its own turn comes."""
    with suppress(OSError):
        if file.is_file():
            return file.read_text("utf-8", "replace")
    return ""


def _changed(file: Path) -> float:
    with suppress(OSError):
        return file.stat().st_mtime
    return 0
