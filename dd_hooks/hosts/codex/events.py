"""Codex CLI: Claude Code's events, with edits as patches and fewer kinds of answer."""

from __future__ import annotations

from dd_hooks.engine.call import FileEdit
from dd_hooks.hosts.claude import events as claude
from dd_hooks.hosts.event import Answer
from dd_hooks.hosts.payload import part, text
from dd_hooks.state.files import last_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.hosts.event import Event
    from dd_hooks.hosts.payload import Fields

_FILE_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")
_TAIL = 256 * 1024
_MOVE = "*** Move to: "


def read_event(payload: Fields, env: Mapping[str, str]) -> Event | None:
    # Variables of a Claude Code session further out must not choose the project.
    event = None if payload.get("tool_target_is_remote") else claude.read_event(payload, {})
    if event is None:
        return None
    event.find_rewound = None
    event.counts_bytes = event.cwd_wanders = True
    if event.call.tool == "apply_patch":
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


def patch_edits(patch: str) -> list[FileEdit]:
    files: list[list[str]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith(_FILE_HEADERS):
            files.append([line])
        elif files and not line.startswith("*** End"):
            files[-1].append(line)
    return [_file_edit(header, lines) for header, *lines in files]


def _file_edit(header: str, lines: list[str]) -> FileEdit:
    path, moved_from = header.partition(": ")[2].strip(), ""
    if header.startswith("*** Add"):
        return FileEdit(path, content="".join(line[1:] + "\n" for line in lines if line.startswith("+")))
    if header.startswith("*** Delete"):
        edit = FileEdit(path)
        edit.deletes = True
        return edit
    if lines and lines[0].startswith(_MOVE):
        path, moved_from = lines.pop(0).removeprefix(_MOVE).strip(), path
    hunks = [hunk.split("\n")[1:] for hunk in "\n".join(["", *lines]).rstrip("\n").split("\n@@")]
    replacements = [(_side(hunk, "+"), _side(hunk, "-"), False) for hunk in hunks if hunk]
    changed = "\n".join(line[1:] for line in lines if line.startswith(("+", "-")))
    return FileEdit(path, replacements=replacements, text=changed, moved_from=moved_from)


def _side(hunk: list[str], without: str) -> str:
    return "\n".join(line[1:] for line in hunk if not line.startswith(without))


def write_answer(name: str, answer: Answer) -> dict[str, object]:
    if answer.decision == "continue":
        message = {"systemMessage": answer.message} if answer.message else {}
        return {"decision": "block", "reason": answer.context, **message}
    if answer.decision == "ask":  # Codex cannot ask, and would let the call through
        answer.decision = "deny"
        answer.reason += " Ask the user to do it."
    return claude.plain_answer(name, answer)
