"""What can keep a sound registration from working in Claude Code, for `init` and `doctor` to say."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts.command import ENGRAM_TOOLS, is_our_server
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.installed import client_command
from dd_hooks.hosts.setup import Diagnosis, Installed
from dd_hooks.state.files import MIB
from dd_hooks.state.process import run
from dd_hooks.state.project import Project

_OLDEST_CLAUDE = "2.1.139"  # older ones drop a hook's `args`
_ONLY_FROM_THE_ROOT = (
    "Claude Code reads shared hooks only when it is started in {}. "
    "Whoever starts it in a subfolder should also run plain `dd-hooks init`."
)
_HIDES_COPILOTS_SERVERS = (
    "GitHub Copilot CLI ignores {} now that there is a .mcp.json. Move its servers there, and delete it."
)
_ALLOWED_TOOL = re.compile(r"mcp__([\w-]+?)__(mem_\w+)")


def advice(project: Project, scopes: list[Installed], just_registered: str) -> Iterator[Diagnosis]:
    """Right after `init`, it also says what may go wrong later or for others."""
    yield from _switches(scopes)
    ours = [each for each in scopes if each.has_our_hooks]
    needs_new_client = any(each.scope != "shared" or each.settings.is_resident for each in ours)
    if needs_new_client and (problem := _old_client()):
        yield Diagnosis("error", problem)
    for each in ours:
        may_meet_copilot = each.scope == just_registered or shutil.which("copilot")
        if each.settings.is_resident and each.scope != "user" and may_meet_copilot:
            yield copilot_skips(each.settings.path, each.scope)
    is_in_subfolder = os.path.realpath(os.getcwd()) != project.root
    if just_registered == "shared" or ([each.scope for each in ours] == ["shared"] and is_in_subfolder):
        yield Diagnosis("warning", _ONLY_FROM_THE_ROOT.format(project.root))
    if just_registered == "shared" and (copilots := Path(project.root, ".github/mcp.json")).exists():
        yield Diagnosis("warning", _HIDES_COPILOTS_SERVERS.format(copilots))
    servers = {name: server for each in scopes for name, server in each.servers.items()}
    yield from (Diagnosis("warning", problem) for problem in _missing_tools(project, servers))


def copilot_skips(settings: Path, scope: str) -> Diagnosis:
    flag = " --shared" if scope == "shared" else ""
    return Diagnosis(
        "warning",
        f"GitHub Copilot CLI also reads {settings}, and skips all of it, your own hooks too, while it has "
        f"resident hooks. If you use Copilot here, run `dd-hooks init{flag} --no-resident`, "
        "and `dd-hooks init --user --resident`.",
    )


def _switches(scopes: list[Installed]) -> Iterator[Diagnosis]:
    """The narrowest scope wins."""
    settings: dict[str, Any] = {}
    for each in reversed(scopes):
        plugins = each.settings.fields.get("enabledPlugins")
        settings |= each.settings.fields | (plugins if isinstance(plugins, dict) else {})
    if settings.get("disableAllHooks"):
        yield Diagnosis(
            "error", "Claude Code's settings have disableAllHooks on, so no hook runs. Remove it."
        )
    if any(name.startswith("dd-hooks@") and enabled for name, enabled in settings.items()):
        yield Diagnosis(
            "ok", "Claude Code: the plugin is enabled. It reports its own faults when a session starts."
        )


def _old_client() -> str:
    """The problem, if the client on PATH is too old."""
    try:
        command = client_command("claude", os.environ)
        if command is None:
            return ""
        _, output, _ = run([*command, "--version"], dict(os.environ), b"", 10)
    except (OSError, Invalid):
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


def _missing_tools(project: Project, servers: dict[str, Any]) -> Iterator[str]:
    """A skill that allows only tools which do not exist runs without them, and nothing says so."""
    missing: dict[str, Path] = {}
    for file in _skill_files(project):
        for match in _ALLOWED_TOOL.finditer(file.read_text("utf-8", "replace")):
            server, tool = match.groups()
            is_anothers = server in servers and not is_our_server(servers[server])
            is_offered = (server in servers or server == "plugin_dd-hooks_dd-hooks") and tool in ENGRAM_TOOLS
            if not (is_anothers or is_offered):
                missing.setdefault(match[0], file)
    for name, file in list(missing.items())[:5]:
        _, server, tool = name.split("__", 2)
        if tool not in ENGRAM_TOOLS:
            remedy = f"dd-hooks has no {tool}; remove it from the skill"
        elif server == "engram":
            remedy = "Run `dd-hooks init --engram`"
        else:
            remedy = f"Unless that server is installed, write mcp__dd-hooks__{tool} there"
        yield f"{file} names the tool {name}, which this installation does not offer. {remedy}."


def _skill_files(project: Project) -> list[Path]:
    homes = (Path(project.root, ".claude"), hosts_folder(os.environ, "CLAUDE_CONFIG_DIR", ".claude"))
    patterns = ("skills/*/*.md", "agents/**/*.md", "commands/**/*.md")
    files = [file for home in homes for pattern in patterns for file in sorted(home.glob(pattern))]
    return [file for file in files if file.is_file() and file.stat().st_size < MIB]
