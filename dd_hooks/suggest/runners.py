"""The tasks that a project's task runners define. Their files are read, and never run."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from dd_hooks.memory.repository import Repository
from dd_hooks.memory.samples import is_a_sample

_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_MISE_FOLDERS = ("mise-tasks/", ".mise-tasks/", "mise/tasks/", ".mise/tasks/", ".config/mise/tasks/")
_RECIPE = re.compile(r"^@?([\w-]+)[^:\n]*:(?![:=])(.*)((?:\n(?:[ \t].*)?$)*)", re.MULTILINE)
_CALL = re.compile(
    r"(?:\b(?:npm|pnpm|yarn|bun|make|just|task|mise|poe|run-[sp])|MAKE\))(?: +-\S+)*(?: +run)? +([\w:.-]+)"
)
_OWN_SCRIPT = re.compile(r"(scripts?|bin)/(lint|tests?|check|type-?check|format|fmt|ci)(\.sh)?")


@dataclass(frozen=True)
class Task:
    name: str
    commands: tuple[str, ...]  # the ways to start it, the usual one first
    script: str
    needs: tuple[str, ...] = ()

    @property
    def calls(self) -> set[str]:
        """The names of the tasks that it starts."""
        return {*self.needs, *_CALL.findall(self.script)} - {self.name}


def read_tasks(repository: Repository) -> list[Task]:
    return [
        *_mise_tasks(repository),
        *_recipes(repository, "just", "justfile", "Justfile", ".justfile"),
        *_taskfile_tasks(repository),
        *_package_scripts(repository),
        *_recipes(repository, "make", "Makefile", "makefile", "GNUmakefile"),
        *_poe_tasks(repository),
        *_own_scripts(repository),
    ]


def without_comments(text: str) -> str:
    return re.sub(r"^[ \t]*@?#.*", "", text, flags=re.MULTILINE)


def _table(repository: Repository, path: str, parse: Callable[[str], Any], *keys: str) -> dict[str, Any]:
    """Empty where the file is missing or broken: its runner could not run it either."""
    try:
        value = parse(repository.text(path) or "")
    except (ValueError, RecursionError, yaml.YAMLError):
        return {}
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return {str(name): each for name, each in value.items()} if isinstance(value, dict) else {}


def _texts(value: Any, *keys: str) -> list[str]:
    """Runners take a string, a list of them, or a table that has either under one of the keys."""
    if isinstance(value, dict):
        return [text for key in keys for text in _texts(value.get(key), *keys)]
    if isinstance(value, list):
        return [text for each in value for text in _texts(each, *keys)]
    return [value] if isinstance(value, str) else []


def _package_scripts(repository: Repository) -> Iterator[Task]:
    declared = str(_table(repository, "package.json", json.loads).get("packageManager", "")).partition("@")[0]
    locked = [manager for lock, manager in _NODE_LOCKS.items() if lock in repository.files]
    manager = declared if declared in _NODE_LOCKS.values() else next(iter(locked), "npm")
    packages = [
        _table(repository, path, json.loads, "scripts")
        for path in repository.files
        if path.endswith("/package.json") and not is_a_sample(path)
    ]
    for name, script in _table(repository, "package.json", json.loads, "scripts").items():
        if "no test specified" in str(script):  # what `npm init` writes
            continue
        commands = [f"{each} run {name}" for each in dict.fromkeys((manager, "npm"))]
        commands += [
            f"{each} {name}" for each in ("turbo", "turbo run", "nx") if each.split()[0] in str(script)
        ]
        # A workspace's script hands the work to its packages' scripts of the same name.
        scripts = _texts([script, *(package.get(name) for package in packages)])
        yield Task(name, tuple(commands), "\n".join(scripts))


def _recipes(repository: Repository, runner: str, *paths: str) -> Iterator[Task]:
    text = next(filter(None, map(repository.text, paths)), "")
    for name, needs, script in _RECIPE.findall(without_comments(text)):
        yield Task(name, (f"{runner} {name}",), script, tuple(needs.partition("#")[0].split()))


def _mise_tasks(repository: Repository) -> Iterator[Task]:
    def task(name: str, script: str, needs: list[str]) -> Task:
        return Task(name, (f"mise run {name}", f"mise {name}"), script, tuple(needs))

    for path in ("mise.toml", ".mise.toml", ".config/mise.toml"):
        for name, fields in _table(repository, path, tomllib.loads, "tasks").items():
            needs = _texts(fields, "depends") if isinstance(fields, dict) else []
            yield task(name, "\n".join(_texts(fields, "run")), needs)
    for folder in _MISE_FOLDERS:
        for path in repository.files:
            if path.startswith(folder):
                name = posixpath.splitext(path.removeprefix(folder))[0].removesuffix("/_default")
                text = repository.text(path) or ""
                depends = "".join(re.findall(r"MISE\]? depends *=(.*)", text))
                yield task(name.replace("/", ":"), without_comments(text), re.findall(r"[\w:*-]+", depends))


def _taskfile_tasks(repository: Repository) -> Iterator[Task]:
    for path in ("Taskfile.yml", "Taskfile.yaml"):
        for name, fields in _table(repository, path, yaml.safe_load, "tasks").items():
            needs = _texts(fields, "deps", "cmds", "task")
            yield Task(name, (f"task {name}",), "\n".join(_texts(fields, "cmds", "cmd")), tuple(needs))


def _poe_tasks(repository: Repository) -> Iterator[Task]:
    for name, fields in _table(repository, "pyproject.toml", tomllib.loads, "tool", "poe", "tasks").items():
        texts = _texts(fields, "cmd", "shell", "sequence", "ref")
        yield Task(name, (f"poe {name}",), "\n".join(texts), tuple(texts))


def _own_scripts(repository: Repository) -> Iterator[Task]:
    for path in filter(_OWN_SCRIPT.fullmatch, repository.files):
        name = posixpath.basename(path).removesuffix(".sh")
        yield Task(name, (path,), without_comments(repository.text(path) or ""))
