"""`claude -p`, confined to our server."""

import json
from typing import Any

from dd_hooks.hosts.headless import SERVER, Cap, ClientJob, ClientProgress, server_failure
from dd_hooks.hosts.payload import part, parts
from dd_hooks.hosts.routes import Route

TITLE, COUNTS_DOLLARS = "Claude Code", True
LOG_IN = "run `claude auth login`"
_CAPS: dict[str, Cap] = {"error_max_turns": "calls", "error_max_budget_usd": "cost"}


def arguments(job: ClientJob, route: Route) -> list[str]:
    """The user's settings stay, since a provider or a key helper may be set there.

    What is carried over must outrank them, and may hold secrets, so it goes in a settings file.
    """
    settings = job.folder / "settings.json"
    fields = route.settings | {"disableAllHooks": True, "autoMemoryEnabled": False}
    settings.touch(mode=0o600)
    settings.write_text(json.dumps(fields), "utf-8")
    servers = {"mcpServers": {SERVER: {"command": job.server[0], "args": job.server[1:]}}}
    return [
        *("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
        *("--tools", "", "--strict-mcp-config", "--mcp-config", json.dumps(servers)),
        *("--allowedTools", f"mcp__{SERVER}", "--permission-mode", "dontAsk", "--disable-slash-commands"),
        *("--setting-sources", "user", "--settings", str(settings)),
        *("--max-turns", str(job.most_calls + 1), "--max-budget-usd", str(job.most_dollars)),
        *("--system-prompt", "You study a software team's history, with the tools given, and draft rules."),
        *(("--model", job.model) if job.model else ()),
    ]


def note(event: dict[str, Any], progress: ClientProgress) -> None:
    if event.get("type") == "system" and event.get("subtype") == "init":
        states = [each.get("status") for each in event.get("mcp_servers", ()) if each.get("name") == SERVER]
        if states != ["connected"]:  # the model would be called without tools, and the exit would be 0
            progress.failure = server_failure(f"its status is {states[0] if states else 'unknown'}")
    elif event.get("type") == "assistant":
        if event.get("error") == "authentication_failed":
            said = " ".join(str(block.get("text", "")) for block in parts(part(event, "message"), "content"))
            progress.failure = f"{TITLE} is not logged in; {LOG_IN}, or check its key. It said: {said}"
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
        reasons = [str(reason) for reason in [event.get("result"), *(event.get("errors") or ())] if reason]
        if reasons:
            progress.failure = f"{TITLE} failed: {'; '.join(reasons)}"
        else:
            progress.notices.append(str(event.get("subtype")))
