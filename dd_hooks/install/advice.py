"""What can keep a sound registration from working, for `init` and `doctor` to say."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dd_hooks.artifacts.notes_by_name import BY_NAME, adopters
from dd_hooks.artifacts.tool_names import OFFERED
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import counted, one_line
from dd_hooks.install.command import is_our_server
from dd_hooks.install.hosts.layout import SCOPES, user_folder
from dd_hooks.install.registration import HOSTS, Registration
from dd_hooks.memory.importers.v1 import unmigrated, v1_files
from dd_hooks.memory.store import Store
from dd_hooks.state.files import MIB
from dd_hooks.state.folder import data_folder
from dd_hooks.state.process import find_program, run
from dd_hooks.state.project import Project

_OLDEST_CLAUDE = "2.1.139"  # older ones drop a hook's `args`
COPILOT_SKIPS_THE_FILE = (
    "GitHub Copilot CLI also reads {}, and skips all of it, your own hooks too, while it has resident hooks. "
    "If you use Copilot here, run `dd-hooks init --no-resident`, and `dd-hooks init --user --resident`."
)
ONLY_FROM_THE_ROOT = (
    "Claude Code reads shared hooks only when it is started in {}. "
    "Whoever starts it in a subfolder should also run plain `dd-hooks init`."
)
_ALLOWED_TOOL = re.compile(r"mcp__([\w-]+?)__(mem_\w+)")


def old_claude() -> str:
    """The problem, if the client on PATH is too old."""
    program = find_program("claude", dict(os.environ))
    try:
        _, output, _ = run([program, "--version"], dict(os.environ), b"", 10) if program else (0, b"", b"")
    except OSError:
        return ""
    version = re.search(r"\d+\.\d+\.\d+", output.decode(errors="replace"))
    if version is None or _numbers(version[0]) >= _numbers(_OLDEST_CLAUDE):
        return ""
    return (
        f"Claude Code {version[0]} is on PATH, and cannot run these hooks. "
        f"Upgrade it to {_OLDEST_CLAUDE} or later with `claude update`."
    )


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def about_the_store(project: Project) -> Iterator[str]:
    if v1_files(project.root):
        waiting = unmigrated(project.root, {summary["id"] for summary in Store(project).summaries()})
        if waiting:
            files = counted(len(waiting), "file of a v1 store is", "files of a v1 store are")
            yield f"{files} not delivered, such as {one_line(waiting[0])}. Run `dd-hooks migrate`."
    data = data_folder(os.environ)
    for name, count in adopters(data).items():
        if count > 1:
            yield (
                f"{count} repositories have copied the private notes in {(data / BY_NAME).file(name)}, which "
                "were kept by project name. Delete from each what is not its own, and then that folder."
            )


def about_skills(project: Project) -> Iterator[str]:
    """A skill that allows only tools which do not exist runs without them, and nothing says so."""
    servers = {}
    for scope in SCOPES:
        with suppress(Invalid):  # `doctor` reports that by itself
            servers.update(Registration(HOSTS["claude"], project, scope).servers)
    missing: dict[str, Path] = {}
    for file in _skill_files(project):
        for match in _ALLOWED_TOOL.finditer(file.read_text("utf-8", "replace")):
            server, tool = match.groups()
            is_anothers = server in servers and not is_our_server(servers[server])
            is_offered = (server in servers or server == "plugin_dd-hooks_dd-hooks") and tool in OFFERED
            if not (is_anothers or is_offered):
                missing.setdefault(match[0], file)
    for name, file in list(missing.items())[:5]:
        _, server, tool = name.split("__", 2)
        if tool not in OFFERED:
            remedy = f"dd-hooks has no {tool}; remove it from the skill"
        elif server == "engram":
            remedy = "Run `dd-hooks init --engram`"
        else:
            remedy = f"Unless that server is installed, write mcp__dd-hooks__{tool} there"
        yield f"{file} names the tool {name}, which this installation does not offer. {remedy}."


def _skill_files(project: Project) -> list[Path]:
    homes = (Path(project.root, ".claude"), user_folder("CLAUDE_CONFIG_DIR", ".claude"))
    patterns = ("skills/*/*.md", "agents/**/*.md", "commands/**/*.md")
    files = [file for home in homes for pattern in patterns for file in sorted(home.glob(pattern))]
    return [file for file in files if file.is_file() and file.stat().st_size < MIB]
