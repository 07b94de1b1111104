"""A hook's commands, followed into the settings of husky, lefthook, pre-commit and lint-staged."""

from __future__ import annotations

import re

from dd_hooks.checks.git_hooks.scripts import deciding_commands
from dd_hooks.engine.phrases import base_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from dd_hooks.shell.model import Command

_TRACKED_FOLDERS = (".husky", ".githooks", ".hooks")
_LEFTHOOK = ("lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml")
_PRE_COMMIT = ".pre-commit-config.yaml"
_LINT_STAGED = (
    *(f".lintstagedrc{ending}" for ending in ("", ".json", ".yaml", ".yml", ".js", ".mjs", ".cjs")),
    *(f"lint-staged.config{ending}" for ending in (".js", ".mjs", ".cjs", ".ts")),
)
# The ids of pre-commit's well-known hooks that do not spell their command.
_COMMANDS_OF_IDS = {
    "ruff": "ruff check",
    "clippy": "cargo clippy",
    "fmt": "cargo fmt",
    "golangci-lint": "golangci-lint run",
    "go-unit-tests": "go test",
}
# What shows in a hook's output that a command ran: the echo of a task runner, or a manager's verdict.
_SIGNS_OF_A_RUN = (
    (r"^> \S*@\S* ([\w:.-]+)", r"npm run \1"),
    (r"^\[([\w:.-]+)\] \$ ", r"mise run \1"),
    (r"^(?:\[[\w:.-]+\] )?[$>] (.+)", r"\1"),
    (r"^(?:\N{HEAVY CHECK MARK}\S*|\N{CHECK MARK}) +([^(\n]+)", r"\1"),
)


class HookReader:
    """It reads the hook of one stage. `read` gives the text of a file under `top`, or None."""

    def __init__(self, stage: str, top: str, read: Callable[[str], str | None]) -> None:
        self._stage = stage
        self._top = top
        self._read = read

    def tracked(self) -> list[Command]:
        """Return the commands of the hooks that a team shares, whether or not they are installed."""
        commands = self._of_scripts(self._lefthook() + self._pre_commit())
        for folder in _TRACKED_FOLDERS:
            script = self._read(f"{folder}/{self._stage}") or ""
            commands += self.of_script(script, is_huskys=folder == ".husky")
        return commands

    def of_script(self, script: str, *, is_huskys: bool = False) -> list[Command]:
        """Husky runs a script with `sh -e`. The other managers install one that only starts them."""
        if "call_lefthook run" in script:
            return self._of_scripts(self._lefthook())
        if "hook-impl" in script:
            return self._of_scripts(self._pre_commit())
        commands = self._of_scripts([script], stops_at_a_failure=is_huskys or "/husky.sh" in script)
        if _starts(commands, "lefthook"):
            commands += self._of_scripts(self._lefthook())
        if _starts(commands, "pre-commit"):
            commands += self._of_scripts(self._pre_commit())
        return commands

    def shown_in(self, output: str) -> list[Command]:
        """Return the commands whose run shows in what git printed."""
        plain = re.sub(r"\x1b\[[\d;]*m", "", output)
        scripts = []
        for sign, command in _SIGNS_OF_A_RUN:
            scripts += [match.expand(command) for match in re.finditer(sign, plain, re.MULTILINE)]
        for name in re.findall(r"^(\w[\w -]*)(?:\(.*\))?\.{3,}Passed$", plain, re.MULTILINE):
            scripts += _commands_of_id(name.strip())
        return self._of_scripts(list(dict.fromkeys(scripts))[:50])

    def _of_scripts(self, scripts: list[str], *, stops_at_a_failure: bool = False) -> list[Command]:
        commands = []
        for script in scripts:
            commands += deciding_commands(script, self._top, stops_at_a_failure=stops_at_a_failure)
        if _starts(commands, "lint-staged"):
            for script in self._lint_staged():
                commands += deciding_commands(script, self._top)
        return commands

    def _lefthook(self) -> list[str]:
        settings = _parsed(self._first_of(_LEFTHOOK))
        return _scripts_of_job(_table(settings).get(self._stage))

    def _pre_commit(self) -> list[str]:
        settings = _table(_parsed(self._read(_PRE_COMMIT)))
        names = (self._stage, self._stage.removeprefix("pre-"))
        scripts = []
        for repository in _entries(settings.get("repos")):
            for hook in map(_table, _entries(_table(repository).get("hooks"))):
                stages = _entries(hook.get("stages") or settings.get("default_stages"))
                if stages and not any(name in stages for name in names):
                    continue
                arguments = " ".join(map(str, _entries(hook.get("args"))))
                commands = [hook["entry"]] if "entry" in hook else _commands_of_id(str(hook.get("id")))
                scripts += [f"{command} {arguments}" for command in commands]
        return scripts

    def _lint_staged(self) -> list[str]:
        """The settings may be a program, so every string in them is taken for a command."""
        in_manifest = re.search(r'"lint-staged":\s*\{("[^"]*"|[^}"])*', self._read("package.json") or "")
        text = in_manifest[0] if in_manifest else self._first_of(_LINT_STAGED) or ""
        quoted = [string for _, string in re.findall(r"""(["'`])(.*?)\1""", text)]
        return quoted + re.findall(r"(?:^\s*-|:) +(\w.*)", text, re.MULTILINE)

    def _first_of(self, paths: tuple[str, ...]) -> str | None:
        return next(filter(None, map(self._read, paths)), None)


def _scripts_of_job(value: object) -> list[str]:
    """In lefthook's settings a hook, a group and a job nest alike. One with a condition may not run."""
    job = _table(value)
    if job.get("only") or not _is_hardly_skipped(job.get("skip")):
        return []
    scripts = [job["run"]] if isinstance(job.get("run"), str) else []
    for inner in [
        *_table(job.get("commands")).values(),
        *_entries(job.get("jobs")),
        *_entries(job.get("group")),
    ]:
        scripts += _scripts_of_job(inner)
    return scripts


def _is_hardly_skipped(conditions: object) -> bool:
    return all(each in ("merge", "rebase", "merge-commit") for each in _entries(conditions))


def _commands_of_id(name: str) -> list[str]:
    return [_COMMANDS_OF_IDS.get(name, name), name.replace("-", " ")]


def _starts(commands: list[Command], program: str) -> bool:
    return any(base_name(word.value) == program for command in commands for word in command.words)


def _parsed(text: str | None) -> object:
    """Broken settings give nothing: their manager could not run them either."""
    if not text:
        return None
    import yaml

    try:
        return yaml.safe_load(text)
    except (ValueError, RecursionError, yaml.YAMLError):
        return None


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _entries(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value] if value else []
