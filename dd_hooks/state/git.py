"""Questions for git. None of them writes to the repository or takes a lock."""

from __future__ import annotations

import os

from dd_hooks.engine.native import checksum
from dd_hooks.state.files import LARGEST_CHECKED_FILE
from dd_hooks.state.process import find_program, run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.state.project import Checkout, Project

STAGING_AREA = ":0"
NO_COMMIT = "0" * 40
# Git sets some of these for its hooks, where they would make it take the project for the repository's top.
_REDIRECTING = frozenset(
    "GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_PREFIX GIT_GLOB_PATHSPECS GIT_ICASE_PATHSPECS".split()
)
_ONLY_ASKING = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_LFS_SKIP_SMUDGE": "1",
}
LFS = "lfs"
_MANY_PATHS = 500  # git walks down from the commit for each, so one listing of its tree is quicker


class GitError(Exception):
    pass


class GitMissing(GitError):
    pass


class GitTooSlow(GitError):
    pass


class Status:
    def __init__(self) -> None:
        self.head: str | None = None
        self.changed: list[str] = []  # the paths that differ from it
        self.untracked: list[str] = []  # those of them that are not in the index
        self.ignored: list[str] = []  # a folder is `name/`
        self.has_stash = False  # git says so from version 2.35


class Git:
    """Paths, given and returned, are relative to the project."""

    def __init__(self, project: Project, env: Mapping[str, str], seconds: float) -> None:
        self._project, self._seconds = project, seconds
        self._env = {name: value for name, value in env.items() if name not in _REDIRECTING} | _ONLY_ASKING
        # `git commit -a` stages in an index of its own, which counts unless it is another repository's.
        if "GIT_DIR" in env and not (project.checkout and _is_same(env["GIT_DIR"], project.checkout)):
            self._env.pop("GIT_INDEX_FILE", None)

    def ask(self, *arguments: str, stdin: bytes = b"", may_say_no: bool = False) -> bytes:
        """Some commands say no by exiting 1."""
        program = find_program("git", self._env)
        if program is None:
            raise GitMissing("git is not on PATH")
        # Git would start its file monitor, or run the program that the setting names. To a git before 2.36,
        # `false` is such a name. `git config` does neither, and must see the person's own setting.
        no_monitor = () if arguments[0] == "config" else ("-c", "core.fsmonitor=")
        argv = [program, "-C", self._project.root, *no_monitor, *arguments]
        try:
            code, output, errors = run(argv, self._env, stdin, self._seconds)
        except TimeoutError:
            raise GitTooSlow(f"git {_verb(arguments)} took more than {self._seconds:g} s") from None
        except OSError as error:
            raise GitError(f"git could not be started: {error}") from None
        if code and not (may_say_no and code == 1):
            reason = errors.decode(errors="replace").strip().partition("\n")[0]
            raise GitError(f"git {_verb(arguments)} failed: {reason}")
        return output

    def fields(self, *arguments: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.ask(*arguments)).split("\0")[:-1]

    def line(self, *arguments: str) -> str:
        """The output of a command that prints one name or number."""
        return self.ask(*arguments).decode().strip()

    def status(self, scope: list[str], *, with_untracked: bool = True, ignore_case: bool = False) -> Status:
        options = "--porcelain=v2 -z --branch --show-stash --no-ahead-behind --no-renames "
        options += "-uall --ignored=matching" if with_untracked else "-uno"
        status, prefix = Status(), self._project.prefix
        command = ["--no-literal-pathspecs", "status"] if ignore_case else ["status"]
        if ignore_case:
            scope = [f":(literal,icase){path}" for path in scope]
        for line in self.fields(*command, *options.split(), "--ignore-submodules", "--", *scope):
            if line.startswith("# branch.oid ") and not line.endswith("(initial)"):
                status.head = line.split()[2]
            elif line.startswith("# stash "):
                status.has_stash = True
            elif line.startswith("! "):
                status.ignored.append(line[2:].removeprefix(prefix))
            elif fields_before_path := {"1": 8, "u": 10, "?": 1}.get(line[0]):
                status.changed.append(line.split(" ", fields_before_path)[-1].removeprefix(prefix))
                if line[0] == "?":
                    status.untracked.append(status.changed[-1])
        return status

    def head_and_stash(self) -> Status:
        """A status of no files, for which git need not read its index."""
        head, stash = self.ask("cat-file", "--batch-check", stdin=b"HEAD\nrefs/stash\n").decode().splitlines()
        status = Status()
        status.head, status.has_stash = head.split()[0] if " commit " in head else None, " commit " in stash
        return status

    def tracked_names(self) -> bytes:
        """A checksum of the names in the index, and of which of them git is told not to look at."""
        return checksum(self.ask("ls-files", "-z", "-v"))

    def wants_monitor(self) -> bool:
        """Whether `core.fsmonitor` is true, and not the name of a program."""
        try:
            return self.line("config", "--bool", "core.fsmonitor") == "true"
        except GitError:
            return False

    def changed_between(self, old: str | None, new: str | None) -> list[str]:
        if old and new:
            return self.fields("diff-tree", "-r", "-z", "--name-only", "--relative", "--no-renames", old, new)
        return self.fields("ls-tree", "-r", "-z", "--name-only", old or new or "HEAD")

    def deleted_since(self, commit: str) -> list[str]:
        return self.fields("diff-index", "-z", "--name-only", "--relative", "--diff-filter=D", commit, "--")

    def renames(self, command: str, *arguments: str) -> list[tuple[str, str]]:
        """The old and new path of each rename that a `diff-tree`, `diff-index` or `log` shows."""
        options = ("-z", "--name-status", "--find-renames", "--diff-filter=R", "--relative")
        fields = self.fields(command, *options, *arguments)
        return list(zip(fields[1::3], fields[2::3], strict=False))

    def untracked(self, *, and_tracked: bool = False) -> list[str]:
        """Without what git ignores."""
        kinds = ("--cached", "--others") if and_tracked else ("--others",)
        return self.fields("ls-files", "-z", *kinds, "--exclude-standard")

    def reflog(self, count: int) -> list[str]:
        """HEAD's newest moves, newest first. Each has three lines: commit, time and reason."""
        options = ("-z", "--walk-reflogs", "--no-show-signature", "--date=raw", "--format=%H%n%gD%n%gs")
        return self.fields("log", *options, f"-{count}", "HEAD", "--")

    def reflog_length(self) -> int:
        return int(self.line("rev-list", "--walk-reflogs", "--count", "HEAD"))

    def empty_tree(self) -> str:
        return self.line("hash-object", "-t", "tree", "--stdin")

    def commits(self, revisions: list[str]) -> list[str]:
        """The commits that revisions name. Other words are left out."""
        names = "".join(f"{revision}^{{commit}}\n" for revision in revisions)
        lines = self.ask("cat-file", "--batch-check", stdin=os.fsencode(names)).decode(errors="replace")
        return [line.split()[0] for line in lines.splitlines() if " commit " in line]

    def head_of_rebase(self) -> list[str]:
        """Its name, while a rebase is under way. Git may leave that name behind afterwards."""
        checkout = self._project.checkout
        folders = [os.path.join(checkout.git_dir, f"rebase-{way}") for way in ("merge", "apply") if checkout]
        return ["REBASE_HEAD"] if any(map(os.path.isdir, folders)) else []

    def ignores_any(self, paths: list[str]) -> bool:
        try:
            return bool(self._check_ignore(paths))
        except GitError:
            return False

    def ignore_rules(self, paths: list[str]) -> bytes:
        """A checksum of the rule that decides each path, wherever that rule is written."""
        return checksum(self._check_ignore(paths, "--verbose")) if paths else b""

    def _check_ignore(self, paths: list[str], *options: str) -> bytes:
        names = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        command = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin", "--no-index")
        return self.ask(*command, *options, stdin=names, may_say_no=True)

    def attributes(self, name: str, paths: list[str]) -> dict[str, str]:
        names = b"".join(os.fsencode(path) + b"\0" for path in paths)
        fields = os.fsdecode(self.ask("check-attr", "-z", "--stdin", name, stdin=names)).split("\0")
        return dict(zip(fields[::3], fields[2::3], strict=False))

    def filters(self, paths: list[str]) -> dict[str, str]:
        """The name of the filter through which git stores each path that has one."""
        drivers = self.attributes("filter", paths).items()
        return {path: driver for path, driver in drivers if driver not in ("unspecified", "unset", "set")}

    def contents(self, wanted: list[tuple[str, str]]) -> dict[tuple[str, str], bytes | None]:
        """Files by revision and path, as a checkout would write them.

        Absent ones are left out. One that is too large, or that LFS would have to fetch, is None.
        """
        blobs = self._blobs(wanted)
        found: dict[tuple[str, str], bytes | None] = dict.fromkeys(blobs)
        small = {key: name for key, (name, size) in blobs.items() if size <= LARGEST_CHECKED_FILE}
        filters = self.filters(sorted({path for _, path in small})) if small else {}
        plain = {}
        for (revision, path), name in small.items():
            if path not in filters:
                plain[revision, path] = name
            elif filters[path] != LFS:
                in_repository = self._project.prefix + path
                found[revision, path] = self.ask("cat-file", "--filters", f"--path={in_repository}", name)
        if plain:
            names = "".join(f"{name}\n" for name in plain.values())
            batch = self.ask("cat-file", "--batch", "--buffer", stdin=names.encode())
            at = 0
            for key in plain:
                _, size = blobs[key]
                at = batch.index(b"\n", at) + 1
                found[key] = batch[at : at + size]
                at += size + 1
        return found

    def _blobs(self, wanted: list[tuple[str, str]]) -> dict[tuple[str, str], tuple[str, int]]:
        """The object name and size of each file that exists."""
        if not wanted:
            return {}
        listed = self._objects(wanted) if len(wanted) > _MANY_PATHS else {}
        names = "".join(
            (listed.get((at, path)) or self._one_line(f"{at}:{self._project.prefix}{path}")) + "\n"
            for at, path in wanted
        )
        lines = self.ask("cat-file", "--batch-check", "--buffer", stdin=os.fsencode(names)).split(b"\n")
        blobs = {}
        for key, line in zip(wanted, lines, strict=False):
            match line.rsplit(b" ", 2):
                case [name, b"blob", size] if size.isdigit():
                    blobs[key] = (name.decode(), int(size))
        return blobs

    def _objects(self, wanted: list[tuple[str, str]]) -> dict[tuple[str, str], str]:
        """The names of the objects around these files, if they are all of one commit."""
        revision = wanted[0][0]
        if not revision.isalnum() or any(at != revision for at, _ in wanted):
            return {}
        folder = os.path.commonpath([path for _, path in wanted]).replace(os.sep, "/")
        try:
            entries = self.fields("ls-tree", "-r", "-z", revision, "--", folder or ".")
        except GitError:  # a word that is no commit holds no files, which the caller will find
            return {}
        parted = (entry.partition("\t") for entry in entries)
        return {(revision, path): head.rpartition(" ")[2] for head, _, path in parted}

    def _one_line(self, name: str) -> str:
        """A batch is read by lines, so a name with a line end in it is looked up by itself."""
        if "\n" not in name and "\r" not in name:
            return name
        try:
            return self.line("rev-parse", "--verify", "--quiet", name)
        except GitError:
            return NO_COMMIT


def _verb(arguments: tuple[str, ...]) -> str:
    """Git's own options, with their settings and folders, may come first."""
    return next((word for word in arguments if word.partition("-")[0].isalpha()), arguments[0])


def _is_same(git_dir: str, checkout: Checkout) -> bool:
    return os.path.realpath(os.path.join(checkout.top, git_dir)) == os.path.realpath(checkout.git_dir)
