"""Which MCP server a tool belongs to. Copilot joins the two names with a dash, which either may contain."""

from __future__ import annotations

import os

from dd_hooks.engine.native import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

USERS_FILE = "mcp-config.json"  # in Copilot's own folder
PROJECT_FILES = (".mcp.json", ".github/mcp.json")  # the second is read only if there is no first


def mcp_name(tool: str, env: Mapping[str, str]) -> str:
    server, _, last_word = tool.rpartition("-")
    if "-" in server and "_" not in last_word:  # the tool's own name may be in words joined by dashes
        known = [name for name in _configured(env) if tool.startswith(f"{name}-")]
        server = max(known, key=len, default=server)
    return f"mcp__{server}__{tool[len(server) + 1 :]}"


def _configured(env: Mapping[str, str]) -> list[str]:
    own_folder = env.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    files = [os.path.join(env.get("COPILOT_PROJECT_DIR", ""), name) for name in PROJECT_FILES]
    return [name for file in (*files, os.path.join(own_folder, USERS_FILE)) for name in _servers_in(file)]


def _servers_in(file: str) -> list[str]:
    if not os.path.isfile(file):
        return []
    try:
        with open(file, encoding="utf-8-sig") as stream:
            fields = loads(stream.read())
    except (OSError, ValueError):  # then the last dash is taken
        return []
    servers = fields.get("mcpServers", fields) if isinstance(fields, dict) else None
    return list(servers) if isinstance(servers, dict) else []
