"""When each line of an instruction file was written."""

import os
import re
from datetime import UTC, datetime
from difflib import SequenceMatcher

from dd_hooks.engine.text import decode
from dd_hooks.history.sources import in_utc
from dd_hooks.state.git import NO_COMMIT, Git, GitError
from dd_hooks.state.project import Project

_MOST_VERSIONS = 200
_LEAST_LIKENESS = 0.75  # the share of a line's words that an earlier one must have, in their order
_NEGATIONS = {"no", "not", "never", "don", "dont", "avoid", "without", "only", "unless"}
_NUMBERING = re.compile(r"^\s*\d+[.)]", re.MULTILINE)


def last_changed(project: Project, path: str) -> dict[int, str]:
    """By line. A line that is older than a shallow clone's first commit, or is not committed, has none."""
    if project.checkout is None:
        return {}
    try:
        git = Git(project, project.home.env, 60)
        blame = git.ask("blame", "--line-porcelain", "-w", "-M", "-C", "--", path).decode(errors="replace")
    except GitError:
        return {}
    dates = {}
    for commit, number, heading in re.findall(r"(?ms)^([0-9a-f]{40,64}) \d+ (\d+)(.*?)^\t", blame):
        if not (commit.startswith(NO_COMMIT) or (_is_shallow(project) and "\nboundary\n" in heading)):
            dates[int(number)] = _as_time(heading.partition("\nauthor-time ")[2].split()[0])
    return dates


def first_written(project: Project, path: str, number: int, line: str) -> str:
    """A rule is as old as its meaning, so its line is followed through wrapping, moving and small rewordings.

    The result is empty if git cannot tell.
    """
    written = last_changed(project, path).get(number, "")
    try:
        versions = _versions(project, path) if project.checkout else []
    except GitError:
        return written
    for time, text in versions:
        if not _says(text, line):
            return written
        written = min(written or time, time)
    return "" if versions and _is_shallow(project) else written


def _versions(project: Project, path: str) -> list[tuple[str, str]]:
    """The time and the text of each commit of a file, under any of its names, the newest first."""
    git = Git(project, project.home.env, 60)
    options = ("-z", f"-{_MOST_VERSIONS}", "--follow", "--relative", "--name-only", "--format=%H %at")
    fields = git.fields("log", *options, "--", path)
    commits = [
        (*heading.split(), name.lstrip("\n"))
        for heading, name in zip(fields[::2], fields[1::2], strict=False)
    ]
    contents = git.contents([(commit, name) for commit, _, name in commits])
    return [
        (_as_time(seconds), decode(contents.get((commit, name))) or "") for commit, seconds, name in commits
    ]


def _says(text: str, line: str) -> bool:
    """Whether a stretch of the text has most of the line's words, all its code, and the same negations."""
    wanted = _words(line)
    code = [_words(span) for span in re.findall(r"`([^`]+)`", line)]
    words = _words(text)
    for start, word in enumerate(words):
        if word not in wanted[:3]:
            continue
        stretch = words[start : start + len(wanted) + 3]
        blocks = SequenceMatcher(None, wanted, stretch, autojunk=False).get_matching_blocks()[:-1]
        if sum(block.size for block in blocks) < _LEAST_LIKENESS * len(wanted):
            continue
        first, last = blocks[0], blocks[-1]
        said = words[max(0, start + first.b - first.a) : start + last.b + len(wanted) - last.a]
        has_the_code = all(f" {' '.join(span)} " in f" {' '.join(said)} " for span in code)
        if has_the_code and _NEGATIONS.isdisjoint(said) == _NEGATIONS.isdisjoint(wanted):
            return True
    return False


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", _NUMBERING.sub("", text).lower())


def _is_shallow(project: Project) -> bool:
    return project.checkout is not None and os.path.exists(
        os.path.join(project.checkout.common_dir, "shallow")
    )


def _as_time(seconds: str) -> str:
    return in_utc(datetime.fromtimestamp(int(seconds), UTC).isoformat())
