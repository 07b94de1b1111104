"""The settings by which each host turns off our hooks or our server, and the files that may have them."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from dd_hooks.hosts.homes import hosts_folder

NAME = "dd-hooks"  # of our plugin, our server, and our hooks in Gemini CLI
# A change that cannot be foreseen is suspect if it has one of these.
SWITCH_WORDS = re.compile(
    r"disableAllHooks|disabledHooks|hooksConfig|CLAUDE_CODE_(SIMPLE|SAFE_MODE)|hooks\s*=\s*false"
)

Switches = dict[str, bool]  # by name: whether it is set to turn us off, or set to keep us on


def value_at(fields: Any, *keys: str) -> Any:
    """This gives None where the way leads through anything but objects."""
    for key in keys:
        fields = fields.get(key) if isinstance(fields, dict) else None
    return fields


def table_at(fields: Any, *keys: str) -> dict[str, Any]:
    value = value_at(fields, *keys)
    return value if isinstance(value, dict) else {}


def list_at(fields: Any, *keys: str) -> list[Any]:
    value = value_at(fields, *keys)
    return value if isinstance(value, list) else []


def other_settings(host: str, root: Path) -> list[Path]:
    """These files may have a switch, though `init` writes nothing in them."""
    if host == "copilot":
        own = hosts_folder(os.environ, "COPILOT_HOME", ".copilot")
        names = ("settings.json", "settings.local.json")
        in_project = [root / folder / name for folder in (".github/copilot", ".claude") for name in names]
        return [own / "settings.json", own / "config.json", *in_project]
    if host == "opencode":
        folders = (
            root,
            root / ".opencode",
            hosts_folder(os.environ, "XDG_CONFIG_HOME", ".config") / "opencode",
        )
        return [folder / name for folder in folders for name in ("opencode.json", "opencode.jsonc")]
    return []


def switches_in(host: str, fields: dict[str, Any], roots: list[str], hook_keys: Collection[str]) -> Switches:
    """`roots` are the folders of this project, and `hook_keys` are Codex's names for our hooks."""
    if host == "claude":
        return _in_claude(fields, roots)
    if host == "codex":
        return _in_codex(fields, hook_keys)
    if host == "gemini":
        return (
            _flag(fields, "hooksConfig", "enabled", off=False)
            | _listing(fields, "hooksConfig", "disabled")
            | _listing(fields, "mcp", "excluded")
        )
    if host == "copilot":
        switches = _flag(fields, "disableAllHooks", off=True) | _listing(fields, "disabledMcpServers")
        # It lists hooks by a hash of its own, so any of them may be ours.
        return switches | {f"disabledHooks ({key})": True for key in list_at(fields, "disabledHooks")}
    if host == "cursor":
        return _flag(fields, "mcpServers", NAME, "disabled", off=True)
    return _flag(fields, "mcp", NAME, "enabled", off=False)


def switched_off_by(host: str, fields: dict[str, Any]) -> list[str]:
    """Claude Code and Codex are left to their own advice, which weighs one scope against another."""
    if host in ("claude", "codex"):
        return []
    return [name for name, is_off in switches_in(host, fields, [], ()).items() if is_off]


def _in_claude(fields: dict[str, Any], roots: list[str]) -> Switches:
    switches = _flag(fields, "disableAllHooks", off=True)
    for plugin in our_plugins(fields):
        switches |= _flag(fields, "enabledPlugins", plugin, off=False)
    for variable in ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"):
        if str(value_at(fields, "env", variable)).lower() in ("1", "true", "yes", "on"):
            switches[f"env.{variable}"] = True
    if {"serverName": NAME} in list_at(fields, "deniedMcpServers"):
        switches["deniedMcpServers"] = True
    for section in (fields, *(table_at(fields, "projects", Path(root).as_posix()) for root in roots)):
        switches |= _listing(section, "disabledMcpjsonServers")
        switches |= _listing(section, "disabledMcpServers")
    return switches


def our_plugins(fields: dict[str, Any]) -> list[str]:
    return [name for name in table_at(fields, "enabledPlugins") if name.startswith(f"{NAME}@")]


def _in_codex(fields: dict[str, Any], hook_keys: Collection[str]) -> Switches:
    switches = _flag(fields, "mcp_servers", NAME, "enabled", off=False)
    for feature in ("hooks", "codex_hooks"):
        switches |= _flag(fields, "features", feature, off=False)
        for profile in table_at(fields, "profiles"):
            switches |= _flag(fields, "profiles", profile, "features", feature, off=False)
    for key in hook_keys:
        switches |= _flag(fields, "hooks", "state", key, "enabled", off=False)
    return switches


def _flag(fields: dict[str, Any], *keys: str, off: bool) -> Switches:
    value = value_at(fields, *keys)
    if value is None:
        return {}
    return {".".join(keys): bool(value) == off}


def _listing(fields: dict[str, Any], *keys: str) -> Switches:
    if NAME in list_at(fields, *keys):
        return {".".join(keys): True}
    return {}
