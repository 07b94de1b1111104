"""The stores whose memories count in a project: its own, its packages', included ones and the person's."""

from __future__ import annotations

import os

from dd_hooks.engine.folder_globs import expanded
from dd_hooks.state.files import names_in, stamp
from dd_hooks.state.project import MEMORIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.files import Stamp
    from dd_hooks.state.shapes import SourceKind, Summary

_NOT_MEMORIES = ("manifest.json", "package.json", "package-lock.json")
_MEANT_AS_MEMORIES = (".jsonc", ".json5", ".toml", ".yaml", ".yml", ".txt", ".md")


class Source:
    """A folder of memory files: relative to the project, or absolute if it is the person's."""

    __slots__ = ("folder", "kind")

    def __init__(self, kind: SourceKind, folder: str) -> None:
        self.kind, self.folder = kind, folder

    @classmethod
    def of(cls, summary: Summary) -> Source:
        return cls(summary["source"], summary["file"].rpartition("/")[0])

    @classmethod
    def of_package(cls, package: str) -> Source:
        return cls("package", f"{package}/{MEMORIES}")

    @property
    def package(self) -> str:
        """What its paths are relative to, with a closing slash; empty for the project's root."""
        return self.folder.removesuffix(MEMORIES) if self.kind == "package" else ""

    @property
    def is_personal(self) -> bool:
        return self.kind in ("personal", "personal_everywhere")

    @property
    def is_about_this_project(self) -> bool:
        """The others are written for many projects, and may well name files that this one lacks."""
        return self.kind in ("project", "package", "personal")

    @property
    def label(self) -> str:
        """Empty for the project's own."""
        return {
            "project": "",
            "package": f"package {self.package.removesuffix('/')}",
            "included": f"included from {self.folder}",
            "personal": "personal",
            "personal_everywhere": "personal, in all projects",
        }[self.kind]

    def boundary(self, root: str) -> str:
        """No link may lead a read or a write of its files out of this folder."""
        return os.path.realpath(self.folder) if self.is_personal else root

    def files(self, root: str) -> dict[str, Stamp | None]:
        """The path and stamp of each memory file. Raises OSError if the folder cannot be listed."""
        try:
            with os.scandir(os.path.join(root, self.folder)) as entries:
                return {
                    f"{self.folder}/{entry.name}": stamp(entry) for entry in entries if self.reads(entry.name)
                }
        except FileNotFoundError:
            return {}

    def reads(self, name: str) -> bool:
        others = _NOT_MEMORIES if self.kind == "included" else _NOT_MEMORIES[:1]
        return name.lower().endswith(".json") and name not in others and not name.startswith(".")

    def strays(self, root: str) -> dict[str, tuple[str, str]]:
        """What looks meant as a memory and is not read, with the cause and the remedy."""
        if self.kind == "included":
            return {}
        strays = {}
        for name in names_in(os.path.join(root, self.folder)):
            path = f"{self.folder}/{name}"
            if self.reads(name) or name.lower().startswith(("readme", "manifest")):
                continue
            if os.path.isdir(os.path.join(root, path)):
                if names_in(os.path.join(root, path)):
                    remedy = f"move its memories up into {self.folder}"
                    strays[path + "/"] = ("is a folder, which is not read", remedy)
            elif name.lower().endswith(_MEANT_AS_MEMORIES) or "." not in name:
                remedy = "rename it, or `dd-hooks add` it"
                strays[path] = ("is not read, since its name does not end in .json", remedy)
        return strays


OWN = Source("project", MEMORIES)


def packages_with_stores(root: str, globs: list[str]) -> list[str]:
    """The listed folders that have a `.dd/`, as they are spelled."""
    found = (folder for glob in globs for folder in expanded(glob, lambda at: _subfolders(root, at)))
    return sorted({folder for folder in found if folder and os.path.isdir(os.path.join(root, folder, ".dd"))})


def _subfolders(root: str, at: str) -> list[str]:
    try:
        with os.scandir(os.path.join(root, at)) as entries:
            return [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except (OSError, ValueError):
        return []
