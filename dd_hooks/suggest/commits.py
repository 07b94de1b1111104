"""What git's history shows: files that nearly always change together."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from statistics import median

from dd_hooks.engine.text import counted
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.samples import is_a_sample
from dd_hooks.suggest.lead import Lead, Quotation

_MOST_COMMITS, _MOST_FILES, _FILES_OF_A_FOCUSED_COMMIT = 3000, 25, 5
_LEAST_TIMES_TOGETHER = 8  # neighbours in one module often get to six by chance
_A_BOT = re.compile(
    r"\bbot\b|^\S+bot <|github.actions|actions@|renovate|semantic.release|release.please|\bci\b",
    re.IGNORECASE,
)
# Whoever makes a release, a tool writes its files.
_A_RELEASE = re.compile(
    r"^(\w+(\(.*\))?: *)?\W*(release|publish|bump|version|prepare)\b|^\w+\((release|deps)|\bv?\d+\.\d+\.\d+",
    re.IGNORECASE,
)
_ONLY_FOLLOWS = re.compile(r"(^|/)(change(log|s)|history|news)\b|\.(md|mdx|rst|txt)$", re.IGNORECASE)
_KEPT_BY_A_TOOL = re.compile(r"(^|/)(go\.(mod|sum)|[^/]*[.-]lock(\.\w+|b)?)$")


@dataclass
class Commit:
    name: str
    date: str
    subject: str
    author: str
    files: list[str]

    @property
    def quotation(self) -> Quotation:
        return Quotation(self.subject, f"commit {self.name}", self.date)


def read_commits(repository: Repository) -> list[Commit]:
    """Newest first, without those of bots and releases."""
    options = ("-z", "--no-merges", "--no-renames", "--no-show-signature", "--name-only", "--relative")
    commits: list[Commit] = []
    for entry in (
        repository.ask_git("log", f"-{_MOST_COMMITS}", "--format=%x01%h%n%as%n%an <%ae>%n%s", *options) or []
    ):
        if entry.startswith("\x01"):
            name, date, author, subject = entry[1:].split("\n", 3)
            commits.append(Commit(name, date, subject, author, []))
        elif commits and not entry.lstrip("\n").startswith(".dd/"):
            commits[-1].files.append(entry.lstrip("\n"))
    return [each for each in commits if not (_A_BOT.search(each.author) or _A_RELEASE.search(each.subject))]


def co_change_leads(commits: list[Commit], present: set[str], generated: set[str]) -> Iterator[Lead]:
    """A rule is found in the older two thirds, and must hold in the newest."""
    small = [commit for commit in commits if len(commit.files) <= _MOST_FILES]
    later, earlier = small[: len(small) // 3], small[len(small) // 3 :]
    alone = Counter(path for commit in earlier for path in commit.files)
    together = Counter(pair for commit in earlier for pair in permutations(commit.files, 2))
    used: set[str] = set()
    for (cause, effect), count in together.most_common():
        if (
            count < _LEAST_TIMES_TOGETHER
            or count < 0.9 * alone[cause]
            or cause in used
            or not {cause, effect} <= present
        ):
            continue
        if cause in generated or _ONLY_FOLLOWS.search(cause) or is_a_sample(cause) or is_a_sample(effect):
            continue
        tests = [commit for commit in later if cause in commit.files]
        held = [commit for commit in tests if effect in commit.files]
        is_particular = count >= alone[effect] / 3  # a file that changes with everything says nothing
        # A sweep over many files takes in both, though neither needs the other.
        sizes = [len(each.files) for each in small if cause in each.files and effect in each.files]
        if median(sizes) > _FILES_OF_A_FOCUSED_COMMIT:
            continue
        if len(held) >= max(3, 0.9 * len(tests)) and is_particular and not _is_obvious(cause, effect):
            used.update((cause, effect))
            yield _co_change(cause, effect, (count, alone[cause]), held, len(tests))


def _is_obvious(one: str, other: str) -> bool:
    """A test, which follows its code, or a lock file."""
    return bool(re.search(r"(\b|_)(test|spec)s?(\b|_)", f"{one} {other}")) or any(
        _KEPT_BY_A_TOOL.search(path) or re.search(r"[*?{]", path) for path in (one, other)
    )


def _co_change(cause: str, effect: str, found: tuple[int, int], held: list[Commit], tested: int) -> Lead:
    together, alone = found
    draft = {
        "kind": "procedure",
        "title": f"{effect} changes with {cause}"[:200],
        "body": f"Nearly every commit that changes {cause} also changes {effect}. Keep them in step.",
        "not_derivable": "Only the history shows it.",
        "check": {
            "if_changed": [cause],
            "unless_changed": [effect],
            "say": f"See whether {effect} must change too."[:200],
        },
    }
    counts = {"commits": together + len(held), "later_commits": tested, "held": len(held)}
    evidence = f"They changed together in {together} of {alone} older commits."
    trial = f"held in {len(held)} of {counted(tested, 'later commit')}"
    quotations = [each.quotation for each in held]
    return Lead("co_change", f"{cause} {effect}", 3.5, counts, evidence, quotations, draft, trial=trial)
