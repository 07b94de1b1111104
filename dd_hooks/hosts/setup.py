"""What `init` and `doctor` need to know about a host."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from dd_hooks.hosts.event import DEADLINE_SECONDS
from dd_hooks.hosts.settings_file import SettingsFile
from dd_hooks.state.project import Project

SCOPES = ("local", "shared", "user")
TIMEOUT_SECONDS = DEADLINE_SECONDS + 6
# Those that a step is likely to name.
CLAUDES_TOOLS = frozenset(
    """Read Grep Glob Edit Write NotebookEdit Bash Skill Agent WebFetch WebSearch TodoWrite AskUserQuestion
    EnterPlanMode ExitPlanMode""".split()
)


@dataclass(frozen=True)
class Places:
    hooks: Path
    servers: Path
    server_keys: tuple[str, ...]  # the way to the table of MCP servers in that file
    is_private: bool = False  # that file is the user's own, and may hold their credentials
    serves_other_projects: bool = False  # so a server's entry there notes which registrations need it
    mirror_keys: tuple[str, ...] = ()  # the way to a second table, in which the host may look instead
    # A file and table that the host read until `servers` came to exist. Our server may still be there.
    hidden_servers: tuple[Path, tuple[str, ...]] | None = None


@dataclass(frozen=True)
class Diagnosis:
    level: Literal["ok", "warning", "error"]
    message: str


@dataclass(frozen=True)
class Installed:
    """How things stand in one scope's settings."""

    scope: str
    settings: SettingsFile
    servers: dict[str, Any]
    has_our_hooks: bool


def _no_advice(_project: Project, _scopes: list[Installed], _just_registered: str) -> Iterable[Diagnosis]:
    return ()


@dataclass(frozen=True)
class Setup:
    name: str
    title: str
    matchers: dict[str, list[str]]  # for each event; "" matches every one
    places: Callable[[Project, str], Places]  # by scope
    hook: Callable[[str, str], dict[str, Any]]  # by scope and event
    next_step: str
    server_fields: dict[str, Any]  # what the MCP server's entry needs beside its command
    standard_tools: Collection[str] = CLAUDES_TOOLS  # those that its hooks see, by Claude Code's names
    why_skills_are_hidden: str = ""
    # A proposal is put to the person in a dialog of ours, so the host need not ask them about the call too.
    allows_proposals: bool = False  # by `server_fields`, or by the next
    permission_to_propose: str = ""  # an entry for `permissions.allow`, in the file of the hooks
    allows_comments: bool = False  # in its JSON settings
    owns_hooks_file: bool = False  # each scope's hooks are in a file of ours, in a folder that the host scans
    file_format: type[SettingsFile] | None = None  # if its hooks are not in the usual JSON or TOML
    start_event: str = "SessionStart"
    before_shell: tuple[str, str] = ("PreToolUse", "Bash")  # the event and tool with which `doctor` tests it
    resident_hook: Callable[[str, str], dict[str, Any]] | None = None
    runs_main_checkouts_hooks: bool = False  # its local ones, in a linked worktree
    # What else decides whether the hooks work. An `ok` verdict says that they run by some other means.
    advice: Callable[[Project, list[Installed], str], Iterable[Diagnosis]] = _no_advice
