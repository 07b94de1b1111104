"""The file checks, applied to a git change: for people, pre-commit and CI."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from dd_hooks.engine.diffs import renames
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.patterns import Undecided
from dd_hooks.engine.violations import decode, introduced
from dd_hooks.memory.store import Store
from dd_hooks.state.files import TooLarge, Unreadable, read_inside
from dd_hooks.state.git import Git, GitError
from dd_hooks.state.project import CONFIG

_STAGING_AREA = ""


@dataclass(frozen=True, order=True)
class Breach:
    path: str
    line: int
    memory: str
    title: str
    say: str


@dataclass
class Judgement:
    violations: list[Breach] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what could not be checked


def judge_change(store: Store, env: Mapping[str, str], base: str | None, *, staged: bool) -> Judgement:
    """The working tree, or the staging area, against where it left `base`; by default, against HEAD."""
    if store.project.checkout is None:
        raise Invalid("`check` compares with git, and this project is not in a repository.")
    git, index = Git(store.project, env, 120), store.index()
    start = _starting_point(git, base)
    fields = git.fields(
        "diff-index", *["--cached"] * staged, "-z", "--name-status", "--no-renames", "--relative", start, "--"
    )
    statuses = dict(zip(fields[1::2], fields[::2], strict=True))
    if not staged:
        statuses |= dict.fromkeys(git.fields("ls-files", "-z", "--others", "--exclude-standard"), "A")
    checked = [path for path, status in statuses.items() if status != "D" and index.file_checks(path)]
    gone = [path for path, status in statuses.items() if status == "D"] * any(
        statuses[p] == "A" for p in checked
    )
    judgement = Judgement(problems=[p for p in index.header["problems"] if not p.startswith(CONFIG)])
    old = {
        path: decode(content)
        for (_, path), content in git.contents([(start, p) for p in checked + gone]).items()
    }
    new = _staged_texts(git, checked, judgement) if staged else _working_texts(store.root, checked, judgement)
    added = {path: text for path, text in new.items() if path not in old}
    origins = renames({path: text for path in gone if (text := old.get(path))}, added)
    for path, text in new.items():
        before = old.get(origins.get(path, path))
        # A diff does not show which tool made a change, so `on` narrows nothing here.
        for rule, check in index.file_checks(path):
            try:
                lines = {violation.number for violation in introduced(check, before, text)}
            except Undecided as error:
                judgement.problems.append(f'{path}: the check of "{rule["title"]}" gave no answer: {error}')
                continue
            judgement.violations += [
                Breach(path, line, rule["id"], rule["title"], check["say"]) for line in lines
            ]
    judgement.violations.sort()
    return judgement


def _starting_point(git: Git, base: str | None) -> str:
    try:
        return git.ask("merge-base", "--", base or "HEAD", "HEAD").decode().strip()
    except GitError:
        if base is None:  # no commit yet
            return git.ask("hash-object", "-t", "tree", "--stdin").decode().strip()
        if not git.commits([base]):
            raise Invalid(f"--base: git knows no commit {base}. Check the name, or fetch it.") from None
        raise Invalid(
            f"--base: git finds no commit that {base} shares with HEAD. In a shallow clone, fetch more."
        ) from None


def _staged_texts(git: Git, paths: list[str], judgement: Judgement) -> dict[str, str]:
    contents = git.contents([(_STAGING_AREA, path) for path in paths])
    judgement.problems += [
        f"{path} is larger than 5 MiB" for (_, path), content in contents.items() if content is None
    ]
    return {path: text for (_, path), content in contents.items() if (text := decode(content)) is not None}


def _working_texts(root: str, paths: list[str], judgement: Judgement) -> dict[str, str]:
    texts = {}
    for path in paths:
        try:
            if (text := decode(read_inside(root, path))) is not None:
                texts[path] = text
        except TooLarge as error:
            judgement.problems.append(f"{path} {error}")
        except Unreadable:  # a submodule, or a link that leads outside
            continue
    return texts
