"""Where other tools keep their rules, and reading one."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.text import has_conflict_markers
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.samples import is_a_sample
from dd_hooks.state.files import MIB, Unreadable, read_inside

OF_A_FOLDER = ("CLAUDE.md", "AGENTS.md")
_OF_THE_PROJECT = (
    "claude.md",
    ".claude/claude.md",
    "agents.md",
    "gemini.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
)
_A_TOOLS_FOLDER = re.compile(r"\.(?:claude|cursor|github|kiro)/")
_PLACES = {
    ".claude/rules": (".md",),
    ".cursor/rules": (".mdc", "/RULE.md"),
    ".github/instructions": (".instructions.md",),
    ".kiro/steering": (".md",),
}


def rule_files(repository: Repository, given: list[Path]) -> list[str]:
    """By default, those in the tools' usual places, at the root and in any folder that git sees."""
    root = Path(repository.root)
    found = [file for path in given for file in _under(path.absolute(), (".md", ".mdc"), root)]
    if not given:
        for folder in sorted({"", *map(scope_of, repository.files)}):
            found += [
                file
                for place, endings in _PLACES.items()
                for file in _under(root / folder / place, endings, root)
            ]
        found += sorted(root.glob(".claude/hookify.*.local.md"))
        found += [
            root / path for path in repository.files if Path(path).name in OF_A_FOLDER and scope_of(path)
        ]
    paths = (Path(os.path.normpath(path)) for path in found)
    return list(
        dict.fromkeys(
            (path.relative_to(root) if path.is_relative_to(root) else path).as_posix() for path in paths
        )
    )


def is_an_unnamed_sample(source: str, root: str, given: list[Path]) -> bool:
    """Naming a folder does not name the fixtures and examples further down in it."""
    path = Path(root, source)
    named = [Path(os.path.abspath(each)) for each in given] or [Path(root)]
    below = [path.relative_to(each).as_posix() for each in named if path.is_relative_to(each)]
    # Inside a tool's own folder, `examples/` holds rules about examples.
    return bool(below) and all(is_a_sample(_A_TOOLS_FOLDER.split(each)[0]) for each in below)


def root_instructions(repository: Repository) -> list[str]:
    """Those that every conversation loads whole."""
    found = filter(is_root_instructions, repository.files)
    return sorted(found, key=lambda path: _OF_THE_PROJECT.index(path.lower()))


def is_root_instructions(source: str) -> bool:
    return source.lower() in _OF_THE_PROJECT


def _under(top: Path, endings: tuple[str, ...], root: Path) -> Iterator[Path]:
    """Through links too. One that leads outside the project is given, and refused when it is read."""
    if top.is_file():
        yield top
    seen = set()
    for folder, subfolders, names in os.walk(top, followlinks=True):
        real = Path(folder).resolve()
        leaves = top.is_relative_to(root) and not real.is_relative_to(root)
        if leaves:
            yield Path(folder)
        if leaves or real in seen:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders.sort()
        yield from (Path(folder, name) for name in sorted(names) if f"/{name}".endswith(endings))


def scope_of(source: str) -> str:
    """The folder that a nested rule file speaks for, with its slash; empty for the whole project."""
    match = re.match(r"(|.+?/)\.(claude/rules/|cursor/rules/|claude/CLAUDE\.md$)", source)
    match = match or re.match(r"(.+/)(CLAUDE|AGENTS)\.md$", source)
    return match[1] if match and not Path(source).is_absolute() else ""


def rule_text(root: str, source: str) -> str:
    """A file that the person named may lie outside the project; one that was found in it may not lead out."""
    folder = str(Path(source).parent) if Path(source).is_absolute() else root
    try:
        text = (read_inside(folder, source, MIB) or b"").decode("utf-8-sig")
    except Unreadable as error:
        raise Invalid(f"it {error}") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise Invalid(Problem("it is not UTF-8 text", "save it as UTF-8"))
    if has_conflict_markers(text):
        raise Invalid(Problem("it has git conflict markers", "finish the merge"))
    return text.replace("\r\n", "\n").replace("\r", "\n")
