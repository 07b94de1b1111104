"""Codex CLI: Claude Code's events, with edits as patches and fewer kinds of answer."""

from __future__ import annotations

import os

from dd_hooks.hosts.claude import events as claude
from dd_hooks.hosts.codex.skills import skill_named_in, skill_read_by
from dd_hooks.hosts.event import Answer
from dd_hooks.hosts.payload import given, part, text
from dd_hooks.state.files import last_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.engine.call import Call
    from dd_hooks.hosts.event import Event
    from dd_hooks.hosts.payload import Fields

_TAIL = 256 * 1024
# The agent may read a skill in a way that we do not recognise, and it lacks most of Claude Code's tools.
UNSEEN_STEPS = ("skill", "tool")
STANDARD_NAMES = {"apply_patch": "Edit", "spawn_agent": "Agent", "update_plan": "TodoWrite"}


def read_event(payload: Fields, env: Mapping[str, str]) -> Event | None:
    # Variables of a Claude Code session further out must not choose the project.
    event = None if payload.get("tool_target_is_remote") else claude.read_event(payload, {})
    if event is None:
        return None
    event.find_rewound = None
    event.attended = True  # without a person, the client turns a question down at once
    event.hears_server_instructions = False  # it cuts them short
    event.turn = text(payload, "turn_id")
    event.counts_bytes = event.cwd_wanders = True
    event.unseen_steps = UNSEEN_STEPS
    event.skill, event.call.skill = skill_named_in(event.prompt), skill_read_by(event.call.command)
    event.call.standard_name = STANDARD_NAMES.get(event.call.tool, event.call.standard_name)
    if event.call.command:
        event.call.powershell = _is_powershell(text(part(payload, "tool_input"), "shell"))
    if event.name == "SubagentStop":
        event.ended_task = subagents_names(event.agent, text(payload, "agent_type"))
    elif event.call.tool.endswith("spawn_agent") and not event.call.mcp_name:
        _read_spawn(event.call, payload)
    elif event.call.tool == "apply_patch":
        from dd_hooks.engine.patches import patch_edits

        event.call.edits = patch_edits(text(part(payload, "tool_input"), "command", required=True))
    if event.moment == "after" and event.call.command:
        event.call.failed |= _has_failed(text(payload, "transcript_path"), event.call.id)
    return event


def _is_powershell(shell: str) -> bool:
    """Every shell's tool is called Bash, and only a transcript may say which program ran."""
    if not shell:
        return os.name == "nt"
    return shell.lower().removesuffix(".exe").endswith(("pwsh", "powershell"))


def subagents_names(agent: str, agent_type: str) -> str:
    return f"{agent} <{agent_type or 'default'}>"


def _read_spawn(call: Call, payload: Fields) -> None:
    """It always runs in the background. The newer tools do not give its id, so then its type names it."""
    call.standard_name = "Agent"
    call.agent_type = text(part(payload, "tool_input"), "agent_type") or "default"
    if isinstance(said := payload.get("tool_response"), str):
        call.failed |= not said.startswith("{")
        call.task = said.partition('"agent_id":"')[2].partition('"')[0] or f"<{call.agent_type}>"


def _has_failed(transcript: str, call_id: str) -> bool:
    """The payload has a command's output but not its status, which the end of the transcript has."""
    _, found, item = last_bytes(transcript, _TAIL).rpartition(
        f'"CommandExecution","id":"{call_id}"'.encode(errors="replace")
    )
    return bool(found) and b'"status":"failed"' in item.partition(b"\n")[0]


def write_answer(name: str, answer: Answer) -> dict[str, object]:
    if answer.decision == "continue":
        return given(decision="block", reason=answer.context, systemMessage=answer.message)
    if answer.decision == "ask":  # Codex cannot ask, and would let the call through
        answer.deny_instead()
    return claude.plain_answer(name, answer)
