"""Questions for git. None of them writes to the repository or takes a lock."""

from __future__ import annotations

import os

from dd_hooks.state.files import LARGEST_CHECKED_FILE
from dd_hooks.state.process import find_program, run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.state.project import Project


class GitError(Exception):
    pass


class GitMissing(GitError):
    pass


class Git:
    """Paths, given and returned, are relative to the project."""

    def __init__(self, project: Project, env: Mapping[str, str], seconds: float) -> None:
        self._project, self._seconds = project, seconds
        self._env = {**env, "GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1", "GIT_NO_LAZY_FETCH": "1"}

    def ask(self, *arguments: str, stdin: bytes = b"") -> bytes:
        program = find_program("git", self._env)
        if program is None:
            raise GitMissing("git is not on PATH")
        # No file-system monitor: it is a program that git would start and leave running.
        argv = [program, "-C", self._project.root, "-c", "core.fsmonitor=false", *arguments]
        try:
            code, output, errors = run(argv, self._env, stdin, self._seconds)
        except TimeoutError:
            raise GitError(f"git {arguments[0]} took more than {self._seconds:g} s") from None
        except OSError as error:
            raise GitError(f"git could not be started: {error}") from None
        if code:
            reason = errors.decode(errors="replace").strip().partition("\n")[0]
            raise GitError(f"git {arguments[0]} failed: {reason}")
        return output

    def fields(self, *arguments: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.ask(*arguments)).split("\0")[:-1]

    def status(self, scope: list[str]) -> tuple[str | None, list[str]]:
        """The current commit, and the paths that differ from it. An ignored folder is one entry, `name/`."""
        options = "--porcelain=v2 -z --branch --no-ahead-behind --no-renames -uall --ignored=matching"
        head, paths, prefix = None, [], self._project.prefix
        for line in self.fields("status", *options.split(), "--ignore-submodules", "--", *scope):
            if line.startswith("# branch.oid ") and not line.endswith("(initial)"):
                head = line.split()[2]
            elif fields_before_path := {"1": 8, "u": 10, "?": 1, "!": 1}.get(line[0]):
                paths.append(line.split(" ", fields_before_path)[-1].removeprefix(prefix))
        return head, paths

    def changed_between(self, old: str | None, new: str | None) -> list[str]:
        if old and new:
            return self.fields("diff-tree", "-r", "-z", "--name-only", "--relative", "--no-renames", old, new)
        return self.fields("ls-tree", "-r", "-z", "--name-only", old or new or "HEAD")

    def deleted_since(self, commit: str) -> list[str]:
        return self.fields("diff-index", "-z", "--name-only", "--relative", "--diff-filter=D", commit, "--")

    def commits(self, revisions: list[str]) -> list[str]:
        """The commits that revisions name. Other words are left out."""
        names = "".join(f"{revision}^{{commit}}\n" for revision in revisions)
        lines = self.ask("cat-file", "--batch-check", stdin=os.fsencode(names)).decode(errors="replace")
        return [line.split()[0] for line in lines.splitlines() if " commit " in line]

    def contents(self, wanted: list[tuple[str, str]]) -> dict[tuple[str, str], bytes | None]:
        """Files by revision and path. Absent ones are left out; too large is None."""
        wanted = [(revision, path) for revision, path in wanted if "\n" not in revision + path]
        if not wanted:
            return {}
        names = "".join(f"{revision}:{self._project.prefix}{path}\n" for revision, path in wanted)
        lines = self.ask("cat-file", "--batch-check", stdin=os.fsencode(names)).split(b"\n")
        found: dict[tuple[str, str], bytes | None] = {}
        small = []
        for key, line in zip(wanted, lines, strict=False):
            name, *kind_and_size = line.rsplit(b" ", 2)
            if kind_and_size[:1] == [b"blob"] and kind_and_size[1].isdigit():
                found[key] = None
                if int(kind_and_size[1]) <= LARGEST_CHECKED_FILE:
                    small.append((key, name, int(kind_and_size[1])))
        if small:
            batch = self.ask("cat-file", "--batch", stdin=b"".join(name + b"\n" for _, name, _ in small))
            at = 0
            for key, _, size in small:
                at = batch.index(b"\n", at) + 1
                found[key] = batch[at : at + size]
                at += size + 1
        return found
