"""`claude -p`, confined to our server."""

import json
from collections.abc import Mapping
from typing import Any

from dd_hooks.hosts.headless import SERVER, Cap, ClientProgress, Job, server_failure
from dd_hooks.hosts.payload import parts

TITLE, COUNTS_DOLLARS = "Claude Code", True
LOG_IN = "run `claude auth login`"
_CAPS: dict[str, Cap] = {"error_max_turns": "calls", "error_max_budget_usd": "cost"}
_OTHER_PROVIDERS = (
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CODE_USE_FOUNDRY",
    "ANTHROPIC_BASE_URL",
)


def provider(env: Mapping[str, str]) -> str:
    chosen = next(filter(env.get, _OTHER_PROVIDERS), "")
    return f"the provider that {chosen} selects" if chosen else "Anthropic, or the provider in its settings"


def billed_key(env: Mapping[str, str]) -> str:
    return "ANTHROPIC_API_KEY" if env.get("ANTHROPIC_API_KEY") else ""


def login_test(env: Mapping[str, str]) -> list[str]:
    return ["auth", "status"]


def arguments(job: Job, env: Mapping[str, str]) -> list[str]:
    """The user's settings stay, since a provider or a key helper may be set there."""
    servers = {"mcpServers": {SERVER: {"command": job.server[0], "args": job.server[1:]}}}
    return [
        *("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
        *("--tools", "", "--strict-mcp-config", "--mcp-config", json.dumps(servers)),
        *("--allowedTools", f"mcp__{SERVER}", "--permission-mode", "dontAsk", "--disable-slash-commands"),
        *("--setting-sources", "user", "--settings", '{"disableAllHooks": true, "autoMemoryEnabled": false}'),
        *("--max-turns", str(job.most_calls + 1), "--max-budget-usd", str(job.most_dollars)),
        *("--system-prompt", "You study a software team's history, with the tools given, and draft rules."),
        *(("--model", job.model) if job.model else ()),
    ]


def environment(env: Mapping[str, str]) -> dict[str, str]:
    return {**env, "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"}


def note(event: dict[str, Any], progress: ClientProgress) -> None:
    if event.get("type") == "system" and event.get("subtype") == "init":
        states = [each.get("status") for each in event.get("mcp_servers", ()) if each.get("name") == SERVER]
        if states != ["connected"]:  # the model would be called without tools, and the exit would be 0
            progress.failure = server_failure(f"its status is {states[0] if states else 'unknown'}")
    elif event.get("type") == "assistant":
        if event.get("error") == "authentication_failed":
            progress.failure = f"{TITLE} is not logged in; {LOG_IN}"
        for block in event.get("message", {}).get("content", ()):
            if block.get("type") == "tool_use":
                progress.requested[block["id"]] = block["name"].removeprefix(f"mcp__{SERVER}__")
    elif event.get("type") == "user":
        for block in parts(event.get("message", {}), "content"):
            if name := progress.requested.pop(str(block.get("tool_use_id")), ""):
                progress.calls.append(name)
    elif event.get("type") == "result":
        _note_result(event, progress)


def _note_result(event: dict[str, Any], progress: ClientProgress) -> None:
    """Its `subtype` is "success" for a failure too."""
    progress.dollars, progress.cap = event.get("total_cost_usd"), _CAPS.get(str(event.get("subtype")))
    counts = [count for name, count in event.get("usage", {}).items() if name.endswith("put_tokens")]
    progress.tokens = sum(filter(None, counts))
    if not event.get("is_error"):
        progress.reply, progress.is_finished = str(event.get("result") or ""), True
    elif not (progress.cap or progress.failure):
        progress.failure = f"{TITLE} failed: {event.get('result') or event.get('subtype')}"
