"""Finding the project, and placing paths in it."""

from __future__ import annotations

import os

from dd_hooks.engine.native import digest, loads
from dd_hooks.engine.paths import LONGEST_PATH, absolute_path, real_folder, relative_to
from dd_hooks.state.folder import TREES
from dd_hooks.state.lock import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.state.folder import Folder, Home

MEMORIES = ".dd/memories"
CONFIG = ".dd/config.json"
MONITOR_SOCKET = "fsmonitor--daemon.ipc"  # in a checkout's `git_dir`
_SECONDS_FOR_WRITERS = 60


class Checkout:
    """A git working tree, found without running git."""

    __slots__ = ("common_dir", "git_dir", "top")

    def __init__(self, top: str) -> None:
        self.top = top
        self.git_dir = self.common_dir = os.path.join(top, ".git")
        if os.path.isfile(self.git_dir):
            self.git_dir = real_folder(os.path.join(top, _pointer(self.git_dir).removeprefix("gitdir: ")))
            self.common_dir = real_folder(
                os.path.join(self.git_dir, _pointer(os.path.join(self.git_dir, "commondir")))
            )

    @property
    def main_top(self) -> str:
        """The top of the main checkout, of which this one may be a linked worktree."""
        parent, name = os.path.split(self.common_dir)
        return parent if name == ".git" else self.top


class Project:
    """A folder with a `.dd/`. `root` is a real path."""

    __slots__ = ("checkout", "home", "root")

    def __init__(self, root: str, checkout: Checkout | None, home: Home) -> None:
        self.root, self.checkout, self.home = root, checkout, home

    @property
    def prefix(self) -> str:
        """The way from the top of the checkout to the project, with a closing slash unless empty."""
        inner = relative_to(self.checkout.top, self.root) if self.checkout else ""
        return inner + "/" if inner else ""

    @property
    def has_worktrees(self) -> bool:
        return self.checkout is not None and os.path.exists(
            os.path.join(self.checkout.common_dir, "worktrees")
        )

    @property
    def state(self) -> Folder:
        """State that belongs to this working tree."""
        return self.home / TREES / digest(self.root)

    @property
    def shared_name(self) -> str:
        """The same for all the worktrees of one project."""
        return digest(self.checkout.common_dir, self.prefix) if self.checkout else digest(self.root)

    @property
    def shared_state(self) -> Folder:
        return self.home / "projects" / self.shared_name

    def lock_store(self) -> Lock:
        """For writers. Where it can, it locks `.dd/` itself, which outlives any state folder."""
        if os.name == "nt":
            return self.state.lock("store.lock", _SECONDS_FOR_WRITERS)
        return Lock(os.open(os.path.join(self.root, ".dd"), os.O_RDONLY), _SECONDS_FOR_WRITERS)

    def relative(self, path: str, cwd: str) -> str | None:
        """Where a path really lies in the project: "" for the root, None for outside."""
        absolute = absolute_path(path, cwd)
        return relative_to(self.root, os.path.realpath(absolute)) if absolute else None

    def names(self, path: str, cwd: str) -> list[str]:
        """What triggers may call a path: where it really lies, and the name of the link that led there."""
        real = self.relative(path, cwd)
        if not real:
            return []
        spelled = relative_to(self.root, os.path.normpath(absolute_path(path, cwd)))
        return [real, spelled] if spelled and spelled != real else [real]

    def at(self, location: str) -> Project | None:
        """This project as checked out at `location`, which may lie in another of its worktrees."""
        if self.checkout is None or not location:
            return self
        other = checkout_around(real_folder(location))
        if other is None or other.top == self.checkout.top or other.common_dir != self.checkout.common_dir:
            return self
        root = os.path.normpath(os.path.join(other.top, self.prefix))
        return Project(root, other, self.home) if _has_store(root) else None


def find_project(start: str, home: Home) -> Project | None:
    """The nearest folder with `.dd/`, or one above that lists it as a package.

    The search ends at the git root. Outside a repository, only `start` itself counts.
    """
    start = real_folder(start)
    checkout, root = checkout_around(start), ""
    for folder in _upwards(start):
        if _has_store(folder) and (not root or _lists(folder, root)):
            root = folder
        if checkout is None or folder == checkout.top:
            break
    return Project(root, checkout, home) if root else None


def _lists(root: str, package: str) -> bool:
    """Read from the file, and without the slow import of `json`: this comes before the compiled config."""
    from dd_hooks.engine.folder_globs import is_listed

    try:
        with open(os.path.join(root, CONFIG), "rb") as file:
            content = file.read()
        encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
        globs = loads(content.decode(encoding).removeprefix("\ufeff"))["packages"]
    except (OSError, KeyError, TypeError):
        return False
    except ValueError:  # only with that folder as the project does the person hear that its config is broken
        return b"packages" in content
    globs = globs if isinstance(globs, list) else [globs]
    return is_listed(relative_to(root, package) or "", [glob for glob in globs if isinstance(glob, str)])


def new_project(start: str, home: Home) -> Project:
    start = real_folder(start)
    checkout = checkout_around(start)
    return Project(checkout.top if checkout else start, checkout, home)


def _has_store(folder: str) -> bool:
    return os.path.isdir(os.path.join(folder, ".dd"))


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def checkout_around(start: str) -> Checkout | None:
    for folder in _upwards(start):
        if os.path.exists(os.path.join(folder, ".git")):
            return Checkout(folder)
    return None


def _pointer(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read(LONGEST_PATH)).strip().replace("\0", "")
    except OSError:
        return ""
