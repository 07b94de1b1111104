"""Reading a Claude Code transcript back into the hook payloads that it gave rise to."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from dd_hooks.hosts.payload import part
from dd_hooks.hosts.protocol import Heading, prompt_payload
from dd_hooks.hosts.recorded_branch import RecordedBranch
from dd_hooks.hosts.setup import user_folder

Payload = dict[str, Any]
ENTRY_TYPES = frozenset(
    """user assistant system attachment summary progress mode permission-mode last-prompt ai-title
    custom-title
    agent-name pr-link queue-operation bridge-session file-history-snapshot""".split()
)
_LONGEST_FOLDER_NAME = 200  # the client cuts a longer one, and adds a hash
_INTERRUPTED, _REFUSED = "[Request interrupted", "The user doesn't want to proceed"
_NOT_TYPED = ("<local-command-", "<bash-", _INTERRUPTED)  # what the client writes in the user's name


def of_projects(roots: list[str]) -> list[Path]:
    projects = user_folder("CLAUDE_CONFIG_DIR", ".claude") / "projects"
    names = [re.sub(r"[^A-Za-z0-9]", "-", root)[:_LONGEST_FOLDER_NAME] for root in roots]
    return sorted({path for name in names for path in projects.glob(f"{name}*/*.jsonl")})


def heading(entry: Payload) -> Heading | None:
    if not isinstance(entry.get("cwd"), str):
        return None
    return Heading(str(entry.get("sessionId") or ""), entry["cwd"], str(entry.get("agentId") or ""))


def subagents_of(path: Path) -> list[Path]:
    return sorted(path.with_suffix("").glob("subagents/**/agent-*.jsonl"))


def payloads(entries: Iterable[Payload], heading: Heading) -> Iterator[Payload]:
    calls: dict[str, Payload] = {}
    was_stopped, branch = False, RecordedBranch()
    for entry in _with_whole_replies(entries):
        if "gitBranch" in entry:
            branch.note(entry["gitBranch"])
        common = {
            "session_id": heading.conversation,
            "cwd": entry.get("cwd") or heading.cwd,
            "agent_id": str(entry.get("agentId") or ""),
            "timestamp": str(entry.get("timestamp") or ""),
            "entry": str(entry.get("uuid") or ""),
            "recorded_branch": branch.name,
        }
        blocks = _blocks(entry)
        if entry.get("subtype") == "compact_boundary":
            yield {**common, "hook_event_name": "SessionStart", "source": "compact"}
        elif entry.get("type") == "assistant":
            yield from _from_assistant(entry, blocks, common, calls)
            for block in blocks:
                branch.note_command(part(block, "input").get("command"))
        elif entry.get("type") in ("user", "attachment"):
            for block in blocks:
                yield from _from_result(entry, block, common, calls)
            text = _text(blocks)
            refusals = [
                said for block in blocks if (said := _text(block.get("content"))).startswith(_REFUSED)
            ]
            was_stopped = was_stopped or bool(refusals) or text.startswith(_INTERRUPTED)
            for refusal in refusals:
                if said := refusal.partition("the user said:")[2].strip():
                    yield {**common, "prompt": said, "is_objection": True}
            is_typed = not (entry.get("isMeta") or entry.get("isCompactSummary") or common["agent_id"])
            if is_typed and (prompt := _as_typed(text)):
                yield prompt_payload(common, prompt, is_objection=was_stopped)
                was_stopped = False
                branch.trust()  # the client has had time to notice


def _with_whole_replies(entries: Iterable[Payload]) -> Iterator[Payload]:
    """Each block of a message has its own entry. Those that are texts in a row become one entry."""
    held: Payload | None = None
    for entry in entries:
        message, blocks = part(entry, "message"), _blocks(entry)
        is_text = entry.get("type") == "assistant" and all(block.get("type") == "text" for block in blocks)
        if held and is_text and message.get("id") and message["id"] == part(held, "message").get("id"):
            entry = {**entry, "message": {**message, "content": _blocks(held) + blocks}}
        elif held:
            yield held
        held = entry if is_text else None
        if not is_text:
            yield entry
    if held:
        yield held


def _blocks(entry: Payload) -> list[Payload]:
    attachment = part(entry, "attachment")
    is_queued = attachment.get("type") == "queued_command"  # typed while the agent was working
    content = attachment.get("prompt") if is_queued else part(entry, "message").get("content")
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _text(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(
            str(each.get("text")) for each in content if isinstance(each, dict) and "text" in each
        )
    return content if isinstance(content, str) else ""


def _as_typed(text: str) -> str:
    """A slash command is stored in tags. One of the client's own, given no words, prompts nothing."""
    if not text.startswith(("<command-name>", "<command-message>")):
        return "" if text.startswith(_NOT_TYPED) else text
    name, words = (
        text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0] for tag in ("command-name", "command-args")
    )
    return f"{name} {words}".strip() if words or text.startswith("<command-message>") else ""


def _from_assistant(
    entry: Payload, blocks: list[Payload], common: Payload, calls: dict[str, Payload]
) -> Iterator[Payload]:
    for block in blocks:
        if block.get("type") == "tool_use":
            call = {
                "tool_name": block.get("name"),
                "tool_input": block.get("input"),
                "tool_use_id": block.get("id"),
            }
            calls[str(block.get("id"))] = common | call
    ends_in_text = blocks and blocks[-1].get("type") == "text"
    if ends_in_text and part(entry, "message").get("stop_reason") == "end_turn":
        name = "SubagentStop" if common["agent_id"] else "Stop"
        yield {**common, "hook_event_name": name, "last_assistant_message": _text(blocks)}


def _from_result(
    entry: Payload, block: Payload, common: Payload, calls: dict[str, Payload]
) -> Iterator[Payload]:
    """A call is played when its result is seen, since one that the client refused outright fired no hook."""
    call = calls.pop(str(block.get("tool_use_id")), None)
    if call is None:
        return
    said = _text(block.get("content"))
    call |= {"tool_response": entry.get("toolUseResult") or said, "timestamp": common["timestamp"]}
    if said.startswith("<tool_use_error>"):
        yield {**call, "error": said.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")}
        return
    yield {**call, "hook_event_name": "PreToolUse"}
    if block.get("is_error"):
        yield {**call, "hook_event_name": "PostToolUseFailure", "error": said, "tool_response": None}
    else:
        yield {**call, "hook_event_name": "PostToolUse"}
