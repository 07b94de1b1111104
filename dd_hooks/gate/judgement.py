"""The file checks, applied to a git change: for people, pre-commit and CI."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache, partial

from dd_hooks.checks.files.change import ChangedFile, FileChange
from dd_hooks.checks.files.diffs import renames
from dd_hooks.checks.finding import Finding
from dd_hooks.checks.judge import Judge
from dd_hooks.engine.compiled import Check
from dd_hooks.engine.keys import COUNTERPARTS
from dd_hooks.engine.text import decode
from dd_hooks.gate.debts import debt_notices
from dd_hooks.gate.git_range import GitRange
from dd_hooks.gate.incoming import brought_texts, paths_brought
from dd_hooks.gate.notices import ChangeNotice, notices, unless_asked_notice, waiver_notice, watched_notice
from dd_hooks.gate.store_changes import memory_changes
from dd_hooks.memory.assembly import UPGRADE
from dd_hooks.memory.format.config import hiding_stores
from dd_hooks.memory.store import Store
from dd_hooks.state.branches import current_branch
from dd_hooks.state.files import Unchecked, Unreadable, checkable_text, read_inside
from dd_hooks.state.git import LFS, STAGING_AREA, Git
from dd_hooks.state.index import Index
from dd_hooks.state.project import CONFIG, MEMORIES
from dd_hooks.state.sources import Source

_ANY_KIND = ("edit", "write")  # a diff does not show which tool made a change, so `on` narrows nothing
_TOO_LARGE = "is larger than 5 MiB"


@dataclass
class GateResult:
    violations: list[Finding] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what could not be checked
    notices: list[ChangeNotice] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        violations = [
            {
                "path": each.path,
                "line": each.line,
                "memory": each.check["memory"],
                "title": each.check["title"],
                "say": each.check["say"],
            }
            for each in self.violations
        ]
        return {
            "violations": violations,
            "problems": self.problems,
            "notices": list(map(asdict, self.notices)),
        }

    def note_undecided(self, check: Check, place: str, reason: str) -> None:
        self.problems.append(f'{place}: the check of "{check["title"]}" gave no answer: {reason}')


def judge_change(store: Store, span: GitRange) -> GateResult:
    index = store.index()
    problems = index.header["problems"]
    judgement = GateResult(problems=[each for each in problems if not each.startswith((CONFIG, UPGRADE))])
    texts = _Texts(store.root, span, index)
    judge = Judge(index, judgement.note_undecided, branch=_branch_of(store), earlier_work=texts.deleted)
    judgement.problems += hiding_stores(store.root) + texts.problems
    findings = judge.files(texts.files) + judge.diff(texts.authors_own())
    findings += _in_commits(judge, span) if index.subject_checks("commit") else []
    judgement.notices = notices(store, span, memory_changes(store, span))
    judgement.notices += [
        ChangeNotice("upgrade", MEMORIES, 0, "", "", p) for p in problems if p.startswith(UPGRADE)
    ]
    judgement.notices += map(waiver_notice, judge.waivers(texts.files))
    if span.staged:
        judgement.notices += debt_notices(store.project, index, span)
    by_place = {(each.path, each.line, each.check["memory"]): each for each in findings}
    for place in sorted(by_place):
        if by_place[place].level == "watch":
            judgement.notices.append(watched_notice(by_place[place]))
        elif by_place[place].check["unless_asked"]:  # a diff does not show what the person asked for
            judgement.notices.append(unless_asked_notice(by_place[place]))
        else:
            judgement.violations.append(by_place[place])
    return judgement


def _in_commits(judge: Judge, span: GitRange) -> list[Finding]:
    """Each is placed at its commit, with no line."""
    findings = []
    for commit, message in span.messages():
        for finding in judge.message("commit", partial(str, message)):
            finding.path = f"commit {commit}"
            findings.append(finding)
    return findings


def waiver_notices(store: Store, span: GitRange) -> list[ChangeNotice]:
    """Those of personal rules are left out, since this is written to be posted."""
    index = store.index()
    judge = Judge(index, GateResult().note_undecided, branch=_branch_of(store))
    personal = {summary["id"] for summary in store.summaries() if Source.of(summary).is_personal}
    waivers = judge.waivers(_Texts(store.root, span, index).files)
    return [waiver_notice(waiver) for waiver in waivers if waiver.check["memory"] not in personal]


def _branch_of(store: Store) -> Callable[[], str]:
    return cache(lambda: current_branch(store.project, store.project.home.env))


class _Texts:
    """The changed files that some check needs to read, before and after."""

    def __init__(self, root: str, span: GitRange, index: Index) -> None:
        git, statuses, self._span = span.git, span.statuses, span
        covered = {path for path in statuses if any(check["reads_text"] for check in index.file_checks(path))}
        # An obligation may be waived in any file.
        self._wanted = list(statuses if index.has(COUNTERPARTS) else covered)
        filters = git.filters(self._wanted) if self._wanted else {}
        readable = [path for path in self._wanted if statuses[path] != "D" and filters.get(path) != LFS]
        unread: dict[str, str] = {}
        new = _new_texts(git, root, readable, unread, staged=span.staged)
        gone = [path for path, status in statuses.items() if status == "D"]
        self._gone = sorted(covered.intersection(gone))
        self._changes = _changes(git, span.start, new, gone, unread)
        for path, pairs in brought_texts(git, span.incoming, list(self._changes)).items():
            self._changes[path].from_git = pairs
        self.files = [ChangedFile.by(path, change) for path, change in self._changes.items()]
        self.problems = [problem for path, problem in unread.items() if path in covered]

    def authors_own(self) -> list[ChangedFile]:
        """With those whose text is not needed, and without those that a merge or the like brings."""
        span = self._span
        incoming = [each for each in span.incoming if not each.is_merge or span.base is None]
        theirs = {path for each in incoming for path in paths_brought(span.git, each)}
        return [
            ChangedFile.by(path, self._changes.get(path) or FileChange(None, None, _ANY_KIND))
            for path in self._wanted
            if path not in theirs
        ]

    def deleted(self) -> list[ChangedFile]:
        """Code may have been moved out of them."""
        renamed = {change.moved_from for change in self._changes.values()}
        wanted = [(self._span.start, path) for path in self._gone if path not in renamed]
        return [
            ChangedFile.by(path, FileChange(decode(content), None, _ANY_KIND))
            for (_, path), content in self._span.git.contents(wanted).items()
        ]


def _new_texts(
    git: Git, root: str, paths: list[str], unread: dict[str, str], *, staged: bool
) -> dict[str, str]:
    """A link is no text of its own: its target is judged where it is."""
    paths = [path for path in paths if not os.path.islink(os.path.join(root, path))]
    contents = git.contents([(STAGING_AREA, path) for path in paths]) if staged else {}
    texts = {}
    for path in paths:
        try:
            if contents.get((STAGING_AREA, path), b"") is None:
                raise Unchecked(_TOO_LARGE)
            content = contents.get((STAGING_AREA, path)) if staged else read_inside(root, path)
            if (text := checkable_text(content)) is not None:
                texts[path] = text
        except Unchecked as error:
            unread[path] = f"{path} {error}"
        except Unreadable:  # a submodule
            continue
    return texts


def _changes(
    git: Git, start: str, new: dict[str, str], gone: list[str], unread: dict[str, str]
) -> dict[str, FileChange]:
    """Each new text with what it was, with renames followed. One whose past cannot be read is left out."""
    contents = git.contents([(start, path) for path in new])
    added = {path: text for path, text in new.items() if (start, path) not in contents}
    gone_contents = git.contents([(start, path) for path in gone]) if added else {}
    removed = {path: text for (_, path), content in gone_contents.items() if (text := decode(content))}
    origins = renames(removed, added)
    texts = {path: removed[origins[path]] if path in origins else None for path in added}
    for (_, path), content in contents.items():
        if content is None:
            unread[path] = f"{path}, before this change, {_TOO_LARGE}"
            continue
        with suppress(Unchecked):  # it has been converted to UTF-8, and that must be free to commit
            texts[path] = checkable_text(content)
    changes = {path: FileChange(before, new[path], _ANY_KIND) for path, before in texts.items()}
    for path, origin in origins.items():
        changes[path].moved_from = origin
    return changes
