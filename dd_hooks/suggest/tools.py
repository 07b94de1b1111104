"""The programs that lint, test, check types and format, and the files that each looks at."""

import re
from dataclasses import dataclass
from typing import Literal

Family = Literal["lint", "type check", "test", "format"]


@dataclass(frozen=True)
class KnownTool:
    phrase: str
    family: Family
    extensions: tuple[str, ...]


_SCRIPTS = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"
_TABLE: list[tuple[Family, str, str]] = [
    ("lint", ".go", "golangci-lint run, staticcheck"),
    ("lint", ".py", "ruff check, flake8, pylint"),
    ("lint", _SCRIPTS, "eslint, biome check, biome lint, biome ci, oxlint, next lint, deno lint"),
    ("lint", ".rb", "rubocop"),
    ("lint", ".rs", "cargo clippy"),
    ("lint", ".swift", "swiftlint"),
    ("lint", ".kt", "ktlint"),
    ("type check", ".py", "mypy, pyright, basedpyright, ty check"),
    ("type check", _SCRIPTS, "tsc, tsgo, vue-tsc, svelte-check, deno check"),
    ("test", ".go", "go test, gotestsum"),
    ("test", ".py", "pytest"),
    ("test", _SCRIPTS, "jest, vitest, mocha, bun test, deno test"),
    ("test", ".rb", "rspec, rails test"),
    ("test", ".rs", "cargo test, cargo nextest"),
    ("test", ".php", "phpunit"),
    ("test", ".cs", "dotnet test"),
    ("test", ".ex .exs", "mix test"),
    ("test", ".swift", "swift test"),
    ("test", ".java .kt", "mvn test, mvnw test, gradle test, gradlew test"),
    ("format", ".go", "gofmt, gofumpt, go fmt"),
    ("format", ".py", "ruff format, black"),
    ("format", _SCRIPTS, "prettier, biome format, oxfmt, deno fmt"),
    ("format", ".rs", "cargo fmt"),
    ("format", ".c .h .cc .cpp .hpp", "clang-format"),
    ("format", ".ex .exs", "mix format"),
]
TOOLS = [
    KnownTool(phrase, family, tuple(extensions.split()))
    for family, extensions, phrases in _TABLE
    for phrase in phrases.split(", ")
]


def mentions(text: str, phrase: str) -> bool:
    """Whether a script or a configuration has the command, and not only one that starts like it."""
    return bool(re.search(rf"(?<![\w.-]){re.escape(phrase)}(?![\w./-]|:\w)", text))


def tools_in(script: str) -> list[KnownTool]:
    return [tool for tool in TOOLS if tool.phrase in script and mentions(script, tool.phrase)]
