"""What the repository's files show: what is generated, what is secret, and the package manager."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from dd_hooks.engine.text import counted, some_of
from dd_hooks.memory.repository import Repository
from dd_hooks.suggest.lead import Lead, Quotation
from dd_hooks.suggest.trial import Trial

_HEADER = re.compile(
    r"^\W+.{0,40}(@generated|generated\b.{0,150}do not (edit|modify)|do not edit.{0,80}generated)",
    re.I | re.M,
)
_SECRET = re.compile(
    r"\.env(\.(?!example|sample|template|dist)\w+)*|.*\.(pem|key|p12)|(credentials|secrets)\.\w+"
)
_NOT_OURS = re.compile(r"(^|/)(vendor|node_modules|third_party)/|lock(\.\w+|b)?$|\.md$")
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


def generated_leads(repository: Repository) -> Iterator[Lead]:
    headers = dict.fromkeys(repository.with_attribute("linguist-generated"), "linguist-generated")
    for path in repository.files_with("generated"):
        if match := _HEADER.search("\n".join((repository.text(path) or "")[:1500].split("\n")[:8])):
            headers[path] = match[0]
    files = sorted(path for path in headers if not _NOT_OURS.search(path))
    if not files:
        return
    globs = _globs_for(files, repository.files)[:_MOST_GLOBS]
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
    quotations = [Quotation(headers[path], path) for path in files]
    evidence = f"{counted(len(files), 'file is', 'files are')} marked as generated."
    yield Lead("generated", "files", 3, {"files": len(files)}, evidence, quotations, draft)


def _globs_for(files: list[str], everything: list[str]) -> list[str]:
    """For each file, the widest glob that takes in no other kind of file."""
    by_hand = set(everything).difference(files)
    folders = {path[: at + 1] for path in by_hand for at, char in enumerate(path) if char == "/"}
    groups: dict[str, list[str]] = defaultdict(list)
    endings = {ending for path in by_hand for ending in _endings(path)}
    for path in files:
        wide = [
            f"{path[: at + 1]}**"
            for at, char in enumerate(path)
            if char == "/" and path[: at + 1] not in folders
        ]
        wide += [f"**/*{ending}" for ending in _endings(path) if ending not in endings]
        groups[(wide or [path])[0]].append(path)
    return sorted(groups, key=lambda glob: -len(groups[glob]))


def _endings(path: str) -> list[str]:
    """Such as `.pb.go` and `_gen.go`."""
    return re.findall(r"[._][a-z0-9]+\.\w+$", posixpath.basename(path))


def secret_leads(repository: Repository) -> Iterator[Lead]:
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    ignored = repository.ask_git("ls-files", *options) or []
    files = [path for path in ignored if _SECRET.fullmatch(posixpath.basename(path))][:_MOST_GLOBS]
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
        self.counts["commands"] = len(trial.of("paused", "reported"))
        # An agent reaches for npm anyway.
        return super().take(trial) and (self.subject != "npm" or self.counts["commands"] > 0)


def package_manager_leads(present: set[str]) -> Iterator[Lead]:
    locks = [name for name in _MANAGERS if name in present]
    for lock in locks:
        manager, wrong = _MANAGERS[lock]
        if any(f"|{_MANAGERS[other][0]} " in f"|{wrong}" for other in locks):  # two managers are in use
            continue
        pattern = rf"(?<!uv )\b({wrong})\b(?!.* (-g|--global)\b)"
        check = {"on": ["run"], "if_command": pattern, "say": f"This project uses {manager}."}
        if manager == "uv":
            check |= {"if_command": pattern.removeprefix("(?<!uv )"), "unless_command": r"\buv\b"}
        examples = {"violates": wrong.partition("|")[0], "passes": f"{manager} add x"}
        draft = {
            "kind": "decision",
            "title": f"Install packages with {manager}",
            "body": f"{lock} pins the dependencies. Another manager ignores it, and installs other versions.",
            "not_derivable": "The other managers seem to work.",
            "triggers": [{"on": ["run"], "commands": [examples["violates"]]}],
            "check": {**check, "examples": examples},
        }
        quotations = [Quotation("the only lock file of its kind", lock)]
        yield _PackageManager(
            "package_manager", manager, 2.5, {}, f"The project has {lock}.", quotations, draft
        )
