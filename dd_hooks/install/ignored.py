"""Warnings about files that the team is meant to get, and that git would leave out of a commit."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from dd_hooks.engine.text import one_line
from dd_hooks.hosts.registration import Registration
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import CONFIG, MEMORIES, Project


@dataclass(frozen=True)
class IgnoreRule:
    file: str  # as git names it: from the top of the checkout, or in full
    line: str
    pattern: str

    def __str__(self) -> str:
        return one_line(f"`{self.pattern}` in {self.file}, line {self.line}")


def rule_that_ignores(project: Project, path: Path) -> IgnoreRule | None:
    """No rule ignores a file that git tracks. The file need not exist."""
    if project.checkout is None:
        return None
    git = Git(project, os.environ, 10)
    question = ("--no-literal-pathspecs", "check-ignore", "--verbose", "-z", "--stdin")
    try:
        answer = git.ask(*question, stdin=os.fsencode(path.resolve()) + b"\0", may_say_no=True)
    except GitError:  # git is missing, or a link leads out of the repository
        return None
    if not answer:
        return None
    rule = IgnoreRule(*os.fsdecode(answer).split("\0")[:3])
    if rule.pattern.startswith("!"):
        return None
    return rule


def ignored_settings(project: Project, registration: Registration) -> dict[Path, str]:
    """The result has a warning for each file of a shared registration that git ignores."""
    warnings = {}
    for file in registration.files:
        if file.path.exists() and (rule := rule_that_ignores(project, file.path)):
            name = os.path.relpath(file.path.resolve())
            # A `!` line would do nothing while a folder above the file is ignored.
            warnings[file.path] = (
                f"git ignores {name} (by {rule}), so teammates will not get it. "
                f"Run `git add -f {shlex.quote(name)}`, and commit it."
            )
    return warnings


def ignored_store(project: Project) -> str:
    """The warning is empty if git sees `.dd/`. Adding it by force would not cover later memories."""
    root = Path(project.root)
    what = "new memories in .dd/"
    rule = rule_that_ignores(project, root / MEMORIES / "a-new-memory.json")
    if rule is None and (root / CONFIG).exists():
        what = CONFIG
        rule = rule_that_ignores(project, root / CONFIG)
    if rule is None:
        return ""
    is_project_ignored = bool(project.prefix) and rule_that_ignores(project, root / ".gitignore") is not None
    if is_project_ignored or ".dd" in Path(rule.file).parts:
        remedy = "Remove that rule"
    else:
        remedy = f"Add the lines `!/.dd/` and `!/.dd/**` at the end of {os.path.relpath(root / '.gitignore')}"
    return f"git ignores {what} (by {rule}), which teammates will not get. {remedy}, and commit .dd/."
