"""What the repository's files show: what is generated, what is secret, and the package manager."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from dd_hooks.engine.text import counted, some_of
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.samples import is_a_sample
from dd_hooks.memory.secret_files import is_a_secret_file
from dd_hooks.suggest.lead import Lead, Quotation
from dd_hooks.verdicts.trial import Trial

_HEADER = re.compile(
    r"@generated|generated\b.{0,150}do not (edit|modify)|do not (edit|modify).{0,80}generated", re.IGNORECASE
)
# The comments with which a file opens. Further down, the words may be those that a generator writes.
_OPENING = re.compile(r"(\s*(//|#|/\*|\*|--|<!--|<\?|;).*)*")
_NOT_OURS = re.compile(r"\block(\.\w+|b)?$|\.md$|[*?{]")
_SAYS_GENERATED = re.compile(r"(\b|_)(gen|generated|pb|pb2)(\b|_)")
_FILES_FOR_A_GLOB = 3
_CONVERSATIONS_THAT_SHOW_NO_NEED = 10
# A lock file, its manager, and the commands that would go round it.
_MANAGERS = {
    "pnpm-lock.yaml": ("pnpm", "npm install|npm i|npm ci|npm add|yarn add|yarn install"),
    "yarn.lock": ("yarn", "npm install|npm i|npm ci|npm add|pnpm add|pnpm install"),
    "bun.lock": ("bun", "npm install|npm i|npm ci|npm add|yarn add|yarn install|pnpm add|pnpm install"),
    "bun.lockb": ("bun", "npm install|npm i|npm ci|npm add|yarn add|yarn install|pnpm add|pnpm install"),
    "package-lock.json": ("npm", "yarn add|yarn install|pnpm add|pnpm install"),
    "uv.lock": ("uv", "pip install|pip3 install|poetry add"),
    "poetry.lock": ("poetry", "pip install|pip3 install|uv add"),
}
_MOST_GLOBS = 12


def generated_files(repository: Repository) -> dict[str, str]:
    """Each with what says so."""
    marks = dict.fromkeys(repository.with_attribute("linguist-generated"), "linguist-generated")
    for path in repository.files_with("generated"):
        opening = _OPENING.match((repository.text(path) or "")[:1500])
        for line in opening[0].split("\n")[:8] if opening else []:
            if _HEADER.search(line):
                marks[path] = line
    return marks


def generated_leads(repository: Repository, marks: dict[str, str]) -> Iterator[Lead]:
    ours = sorted(path for path in marks if not (_NOT_OURS.search(path) or is_a_sample(path)))
    groups = _globs_for(ours, set(repository.files).difference(marks))
    globs = sorted(groups, key=lambda glob: -len(groups[glob]))[:_MOST_GLOBS]
    files = [path for glob in globs for path in groups[glob]]
    if not files:
        return
    draft = {
        "kind": "trap",
        "title": f"Generated files are not edited by hand: {some_of(globs, 2)}"[:200],
        "body": "The next run of the generator overwrites any edit. Change their source, and run it.",
        "not_derivable": "The header is easily missed, and an edit seems to work until the next run.",
        "check": {
            "if_touched": globs,
            "say": "This file is generated. Change its source, and run the generator.",
        },
    }
    quotations = [Quotation(marks[path], path) for path in files]
    evidence = f"{counted(len(files), 'file is', 'files are')} marked as generated."
    yield Lead("generated", "files", 3, {"files": len(files)}, evidence, quotations, draft)


def _globs_for(files: list[str], by_hand: set[str]) -> dict[str, list[str]]:
    """The files, each under the widest glob that takes in no other kind of file."""
    folders = {path[: at + 1] for path in by_hand for at, char in enumerate(path) if char == "/"}
    reach: dict[str, set[str]] = defaultdict(set)
    endings = {ending for path in by_hand for ending in _endings(path)}
    for path in files:
        wide = [
            f"{path[: at + 1]}**"
            for at, char in enumerate(path)
            if char == "/" and path[: at + 1] not in folders
        ]
        wide += [f"**/*{ending}" for ending in _endings(path) if ending not in endings]
        for glob in wide:
            reach[glob].add(path)
    groups: dict[str, list[str]] = defaultdict(list)
    for path in files:
        # One or two files do not show that the next one beside them will be generated too.
        safe = (
            glob
            for glob, paths in reach.items()
            if (len(paths) >= _FILES_FOR_A_GLOB or _SAYS_GENERATED.search(glob)) and path in paths
        )
        groups[next(safe, path)].append(path)
    return groups


def _endings(path: str) -> list[str]:
    """Such as `.pb.go` and `_gen.go`."""
    return re.findall(r"[._][a-z0-9]+\.\w+$", posixpath.basename(path))


def secret_leads(repository: Repository) -> Iterator[Lead]:
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    ignored = repository.ask_git("ls-files", *options) or []
    files = [path for path in ignored if is_a_secret_file(path) and not is_a_sample(path)][:_MOST_GLOBS]
    if not files:
        return
    draft = {
        "kind": "trap",
        "title": f"Do not read {some_of(files, 2)}"[:200],
        "body": (
            "What is read goes to the model and into the transcript. Ask the "
            "user for a setting's name instead."
        ),
        "not_derivable": "These files are not in git.",
        "check": {
            "on": ["read"],
            "if_touched": files,
            "enforce": "ask",
            "say": "This file holds secrets. Do not read it.",
        },
    }
    evidence = f"Git ignores {counted(len(files), 'file')} with the name of a secret one."
    quotations = [Quotation("ignored by git", path) for path in files]
    yield Lead("secret", "files", 3.2, {"files": len(files)}, evidence, quotations, draft)


class _PackageManager(Lead):
    def take(self, trial: Trial) -> bool:
        self.counts["commands"] = len(trial.hits_of("paused", "reported"))
        # Without a slip it is only a precaution, which is needless for npm, or once history shows none.
        is_needless = self.subject == "npm" or trial.conversations >= _CONVERSATIONS_THAT_SHOW_NO_NEED
        return super().take(trial) and (self.counts["commands"] > 0 or not is_needless)


def package_manager_leads(present: set[str]) -> Iterator[Lead]:
    locks = [name for name in _MANAGERS if name in present]
    in_use = _MANAGERS.keys() & {posixpath.basename(path) for path in present if not is_a_sample(path)}
    for lock in locks:
        manager, wrong = _MANAGERS[lock]
        if any(f"|{_MANAGERS[other][0]} " in f"|{wrong}" for other in in_use):  # two managers are in use
            continue
        pattern = rf"^(python3? -m )?({wrong})(?!\S)" if "pip" in wrong else rf"^({wrong})(?!\S)"
        check = {
            "on": ["run"],
            "if_command": pattern,
            "unless_command": r"\s(-g|--global|--user)(\s|$)",
            "say": f"This project uses {manager}.",
        }
        examples = {"violates": wrong.partition("|")[0], "passes": f"{manager} add x"}
        draft = {
            "kind": "decision",
            "title": f"Install packages with {manager}",
            "body": f"{lock} pins the dependencies. Another manager ignores it, and installs other versions.",
            "not_derivable": "The other managers seem to work.",
            "check": {**check, "examples": examples},
        }
        quotations = [Quotation("the only lock file of its kind", lock)]
        yield _PackageManager(
            "package_manager", manager, 2.5, {}, f"The project has {lock}.", quotations, draft
        )
