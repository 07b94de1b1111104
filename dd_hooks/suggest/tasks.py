"""Knowing a push, and a project's lint, test and format commands."""

import re

from dd_hooks.engine.compile.commands import compile_phrases
from dd_hooks.engine.phrases import base_name, is_flag
from dd_hooks.shell.model import Command
from dd_hooks.shell.runs import really_runs

PUSH = "git push"
_TOOLS = {
    "lint": "golangci-lint run,staticcheck,ruff check,flake8,pylint,eslint,"
    "biome check,biome lint,oxlint,rubocop,"
    "cargo clippy,pre-commit run,swiftlint,ktlint,shellcheck",
    "type check": "mypy,pyright,tsc",
    "test": "pytest,go test,cargo test,jest,vitest,rspec,phpunit,dotnet test,mix test,mvn test,gradlew test",
    "format": (
        "gofmt,gofumpt,go fmt,ruff format,black,prettier,cargo fmt,biome format,clang-format,mix format"
    ),
}
_FAMILY_OF_TOOL = {tool: family for family, tools in _TOOLS.items() for tool in tools.split(",")}
_TARGETS = {
    "type check": "type-?check|check-types",
    "lint": "lint|check|verify",
    "test": "tests?",
    "format": "fmt|format",
}
_RUNNERS = "make just task mise npm pnpm yarn bun deno rake tox nox poe composer".split()


def task_of(command: Command) -> str:
    """Its phrase, as `unless_ran` would have it; empty for any other command."""
    for at in command.programs:
        typed = [word.value for word in command.words[at : at + 12] if not is_flag(word.value)]
        phrase = _phrase([base_name(typed[0]), *typed[1:]], typed[0]) if typed else ""
        if phrase and really_runs(command, *compile_phrases([phrase])):
            return phrase
    return ""


def _phrase(words: list[str], program: str) -> str:
    if words[0] == "git":
        return PUSH if "push" in words[1:3] and "stash" not in words else ""
    for phrase in (" ".join(words[:2]), words[0]):
        if phrase in _FAMILY_OF_TOOL:
            return phrase
    if words[0] in _RUNNERS:
        length = 3 if words[1:2] == ["run"] else 2
        return (
            " ".join(words[:length]) if len(words) >= length and _family_of_target(words[length - 1]) else ""
        )
    is_own_script = "/" in program and not program.startswith(("/", "~", "../"))
    return program.removeprefix("./") if is_own_script and _family_of_target(words[0]) else ""


def is_a_tool(phrase: str) -> bool:
    return phrase in _FAMILY_OF_TOOL


def family_of(phrase: str) -> str:
    return _FAMILY_OF_TOOL.get(phrase) or _family_of_target(base_name(phrase.split()[-1]))


def _family_of_target(target: str) -> str:
    for family, names in _TARGETS.items():
        if re.fullmatch(rf"({names})([:.-][\w:.-]+)?", target):
            return family
    return ""
