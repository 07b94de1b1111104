"""Reading a Codex rollout back into the hook payloads that it gave rise to."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from dd_hooks.hosts.codex.events import subagents_names
from dd_hooks.hosts.payload import part, parts
from dd_hooks.hosts.protocol import Heading, prompt_payload
from dd_hooks.hosts.recorded_branch import RecordedBranch
from dd_hooks.hosts.setup import user_folder

Payload = dict[str, Any]
Fields = Mapping[str, Any]
ENTRY_TYPES = frozenset(
    "session_meta turn_context response_item event_msg compacted token_usage_record world_state".split()
)
_EXIT_CODE = re.compile(r'(?:Process exited with code |Exit code: |"exit_code": ?)(-?\d+)')
_STILL_RUNNING = re.compile(r"Process running with session ID (\d+)")


def of_projects(roots: list[str]) -> list[Path]:
    return sorted((user_folder("CODEX_HOME", ".codex") / "sessions").rglob("*.jsonl"))


def heading(entry: Payload) -> Heading | None:
    meta = part(entry, "payload")
    if entry.get("type") != "session_meta" or not isinstance(meta.get("cwd"), str):
        return None
    own, source = str(meta.get("id") or ""), part(meta, "source")
    parent = part(part(source, "subagent"), "thread_spawn").get("parent_thread_id")
    return Heading(str(parent or own), str(meta["cwd"]), own if "subagent" in source else "")


def subagents_of(path: Path) -> list[Path]:
    return []


def payloads(entries: Iterable[Payload], heading: Heading) -> Iterator[Payload]:
    calls = _Calls()
    cwd, was_stopped = heading.cwd, False
    branch, role = RecordedBranch(), ""
    for entry in entries:
        item = part(entry, "payload")
        if entry.get("type") in ("session_meta", "turn_context"):
            cwd = str(item.get("cwd") or cwd)
        if entry.get("type") == "session_meta":
            branch.note(part(item, "git").get("branch"))
            role = role or str(item.get("agent_role") or "")
        common: Payload = {"session_id": heading.conversation, "cwd": cwd, "agent_id": heading.agent}
        common["recorded_branch"] = branch.name
        common["timestamp"] = str(entry.get("timestamp") or "")
        match item.get("type") or entry.get("type"):
            case "function_call" | "custom_tool_call":
                calls.begin(item, common)
                branch.note_command(item.get("arguments"))
            case "function_call_output" | "custom_tool_call_output":
                yield from calls.end(item)
            case "turn_aborted":
                was_stopped = True
            case "compacted":
                yield {**common, "hook_event_name": "SessionStart", "source": "compact"}
            case "task_complete" if heading.agent:
                yield {**common, "hook_event_name": "SubagentStop"}
                yield _notice(common, subagents_names(heading.agent, role))
            case "task_complete":
                reply = str(item.get("last_agent_message") or "")
                yield {**common, "hook_event_name": "Stop", "last_assistant_message": reply}
            case _ if (prompt := _prompt(item)) and not heading.agent:
                yield prompt_payload(common, prompt, is_objection=was_stopped)
                was_stopped = False


def _notice(common: Payload, task: str) -> Payload:
    """The hook tells the main agent's side of a subagent's end. Here that takes a payload of its own."""
    news = f"<task-notification>{task}<status>completed</status></task-notification>"
    return prompt_payload({**common, "agent_id": ""}, news, is_objection=False)


def _prompt(item: Fields) -> str:
    if item.get("type") == "user_message":
        return str(item.get("message") or "")
    completed = part(item, "item")
    if item.get("type") == "item_completed" and completed.get("type") == "UserMessage":
        return "\n".join(str(block.get("text") or "") for block in parts(completed, "content"))
    return ""


class _Calls:
    """A long command is answered at once, and its end comes as the answer to a later poll."""

    def __init__(self) -> None:
        self._waiting: dict[str, Payload] = {}  # by the id of the call or of its poll
        self._running: dict[str, Payload] = {}  # by the id of its process

    def begin(self, item: Fields, common: Payload) -> None:
        name, call_id, arguments = str(item.get("name")), str(item.get("call_id")), _arguments(item)
        command = arguments.get("cmd") or arguments.get("command")
        if isinstance(command, list):
            command = command[-1] if command[1:2] in (["-c"], ["-lc"]) else shlex.join(map(str, command))
        if name == "write_stdin":
            if call := self._running.pop(str(arguments.get("session_id")), None):
                self._waiting[call_id] = call
            return
        if name == "apply_patch":
            arguments = {"command": item.get("input") or arguments.get("input")}
        elif name in ("exec_command", "shell", "shell_command"):
            common = {**common, "cwd": os.path.join(common["cwd"], str(arguments.get("workdir") or ""))}
            name, arguments = "Bash", {"command": command}
        elif item.get("namespace"):
            name = f"{str(item['namespace']).removesuffix('__')}__{name}"
        call = {"tool_name": name, "tool_input": arguments, "tool_use_id": call_id}
        self._waiting[call_id] = common | call

    def end(self, item: Fields) -> Iterator[Payload]:
        call = self._waiting.pop(str(item.get("call_id")), None)
        if call is None:
            return
        if "tool_response" not in call:
            yield {**call, "hook_event_name": "PreToolUse"}
        said = str(item.get("output") or "")
        status, marker, printed = said.partition("\nOutput:\n")
        call["tool_response"] = call.get("tool_response", "") + (printed if marker else said)
        if running := _STILL_RUNNING.search(status[:300]):
            self._running[running[1]] = call
            return
        code = _EXIT_CODE.search(status)
        failed = code[1] != "0" if code else call["tool_name"] == "apply_patch" and "Success" not in said
        yield {**call, "hook_event_name": "PostToolUseFailure" if failed else "PostToolUse"}


def _arguments(item: Fields) -> Payload:
    try:
        arguments = json.loads(item.get("arguments") or "{}")
    except (ValueError, TypeError):
        return {}
    return arguments if isinstance(arguments, dict) else {}
