"""Codex CLI: Claude Code's events, with edits as patches and fewer kinds of answer."""

from __future__ import annotations

from dd_hooks.hosts.claude import events as claude
from dd_hooks.hosts.event import Answer
from dd_hooks.hosts.payload import given, part, text
from dd_hooks.state.files import last_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.hosts.event import Event
    from dd_hooks.hosts.payload import Fields

_TAIL = 256 * 1024


def read_event(payload: Fields, env: Mapping[str, str]) -> Event | None:
    # Variables of a Claude Code session further out must not choose the project.
    event = None if payload.get("tool_target_is_remote") else claude.read_event(payload, {})
    if event is None:
        return None
    event.find_rewound = None
    event.counts_bytes = event.cwd_wanders = True
    if event.call.tool == "apply_patch":
        from dd_hooks.hosts.patches import patch_edits

        event.call.edits = patch_edits(text(part(payload, "tool_input"), "command", required=True))
    if event.moment == "after" and event.call.command:
        event.call.failed |= _has_failed(text(payload, "transcript_path"), event.call.id)
    return event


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
