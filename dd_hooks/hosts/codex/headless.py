"""`codex exec`, confined to our server."""

from typing import Any

import tomlkit

from dd_hooks.hosts.headless import SERVER, ClientJob, ClientProgress
from dd_hooks.hosts.payload import part
from dd_hooks.hosts.routes import Route

TITLE, COUNTS_DOLLARS = "Codex", False
LOG_IN = "run `codex login`"
_FEATURES = """shell_tool hooks apps plugins multi_agent
view_image image_generation goals memories sleep_tool tool_suggest"""
_CALLS = ("mcp_tool_call", "command_execution", "file_change", "web_search")


def arguments(job: ClientJob, route: Route) -> list[str]:
    settings = dict(route.settings)
    settings |= {f"features.{name}": False for name in _FEATURES.split()}
    settings |= {"agents.enabled": False, "web_search": "disabled", "approval_policy": "never"}
    settings |= {"project_doc_max_bytes": 0} | ({"model": job.model} if job.model else {})
    settings[f"mcp_servers.{SERVER}"] = {
        "command": job.server[0],
        "args": job.server[1:],
        "env_vars": job.variables,
        "required": True,
        "default_tools_approval_mode": "approve",
        "startup_timeout_sec": 60,
        "tool_timeout_sec": 600,
    }
    return [
        *("exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules"),
        *("--skip-git-repo-check", "--sandbox", "read-only"),
        *(word for key, value in settings.items() for word in ("-c", f"{key}={_inline(value)}")),
        "-",
    ]


def _inline(value: object) -> str:
    holder = tomlkit.array()
    holder.append(value)
    return holder.as_string()[1:-1]


def note(event: dict[str, Any], progress: ClientProgress) -> None:
    item = part(event, "item")
    if event.get("type") == "item.completed" and item.get("type") in _CALLS:
        progress.calls.append(str(item.get("tool") or item["type"]))
    elif event.get("type") == "item.completed" and item.get("type") == "agent_message":
        progress.reply = str(item.get("text") or "")
    elif event.get("type") == "turn.completed":
        usage = event.get("usage") or {}
        progress.tokens = usage.get("input_tokens", 0) + usage.get("output_tokens", 0)
        progress.is_finished = True
    elif event.get("type") == "error":  # it may still try again
        progress.notices.append(str(event.get("message")))
    elif event.get("type") == "turn.failed":
        progress.failure = f"{TITLE} failed: {part(event, 'error').get('message')}"
