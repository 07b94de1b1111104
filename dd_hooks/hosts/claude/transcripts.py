"""Reading a Claude Code transcript back into the hook payloads that it gave rise to."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts.payload import part
from dd_hooks.state.project import Project, relative_to

Payload = dict[str, Any]
# What the client writes in the user's name.
_NOT_TYPED = ("<command-name>", "<command-message>", "<local-command-", "<bash-", "[Request interrupted")


def of_project(root: str) -> list[Path]:
    config = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    return sorted((config / "projects" / re.sub(r"[^A-Za-z0-9]", "-", root)).glob("*.jsonl"))


def with_subagents(path: Path) -> list[Path]:
    return [path, *sorted(path.with_suffix("").glob("subagents/**/agent-*.jsonl"))]


def payloads(path: Path, project: Project) -> Iterator[Payload]:
    calls: dict[str, Payload] = {}
    for entry in _entries(path, project):
        common = {"session_id": path.stem, "cwd": entry["cwd"], "agent_id": str(entry.get("agentId") or "")}
        common["timestamp"] = str(entry.get("timestamp") or "")
        message = part(entry, "message")
        content = message.get("content")
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        blocks = [block for block in blocks if isinstance(block, dict)] if isinstance(blocks, list) else []
        if entry.get("subtype") == "compact_boundary":
            yield {**common, "hook_event_name": "SessionStart", "source": "compact"}
        elif entry.get("type") == "assistant":
            for block in (block for block in blocks if block.get("type") == "tool_use"):
                call = {
                    "tool_name": block.get("name"),
                    "tool_input": block.get("input"),
                    "tool_use_id": block.get("id"),
                }
                calls[str(block.get("id"))] = {**common, **call}
            if message.get("stop_reason") == "end_turn" and blocks and blocks[-1].get("type") == "text":
                yield {**common, "hook_event_name": "SubagentStop" if common["agent_id"] else "Stop"}
        elif entry.get("type") == "user":
            yield from _from_user(entry, blocks, common, calls)


def _from_user(
    entry: Payload, blocks: list[Payload], common: Payload, calls: dict[str, Payload]
) -> Iterator[Payload]:
    """A call is played when its result is seen, since one that the client refused outright fired no hook."""
    for block in blocks:
        call = calls.pop(str(block.get("tool_use_id")), None)
        if call and not str(block.get("content")).startswith("<tool_use_error>"):
            response = {"tool_response": entry.get("toolUseResult"), "timestamp": common["timestamp"]}
            if block.get("is_error"):
                response["error"] = block.get("content")
            yield {**call, **response, "hook_event_name": "PreToolUse"}
            yield {
                **call,
                **response,
                "hook_event_name": "PostToolUseFailure" if block.get("is_error") else "PostToolUse",
            }
    text = "\n".join(str(block.get("text")) for block in blocks if block.get("type") == "text")
    typed = not (entry.get("isMeta") or entry.get("isCompactSummary") or common["agent_id"])
    if text and typed and not text.startswith(_NOT_TYPED):
        yield {**common, "hook_event_name": "UserPromptSubmit", "prompt": text}


def _entries(path: Path, project: Project) -> Iterator[Payload]:
    """A transcript from another clone is read as if it had been made in this one."""
    recorded_root = None
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for line in lines:
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):  # the last line of a running session may be half written
                continue
            if not isinstance(entry, dict) or not isinstance(entry.get("cwd"), str):
                continue
            if recorded_root is None:
                recorded_root = "" if relative_to(project.root, entry["cwd"]) is not None else entry["cwd"]
            if recorded_root:
                theirs, ours = (
                    json.dumps(root, ensure_ascii=False)[1:-1] for root in (recorded_root, project.root)
                )
                entry = json.loads(line.replace(theirs, ours))
            yield entry
    if recorded_root is None:
        raise Invalid(
            f"{path} has no entry of a Claude Code transcript; give a .jsonl file from ~/.claude/projects/"
        )
