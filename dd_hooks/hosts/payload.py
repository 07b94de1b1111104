"""Taking fields of a known type from a payload that may hold anything."""

from __future__ import annotations

import os

from dd_hooks.engine.native import loads
from dd_hooks.engine.paths import is_absolute, native_path
from dd_hooks.hosts.event import BadPayload, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dd_hooks.hosts.event import Moment

    Fields = Mapping[str, object]

# By Claude Code's names for events, which most other hosts have taken over.
MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before",
    "PostToolUse": "after",
    "PostToolUseFailure": "after",
    "Stop": "stop",
    "SubagentStop": "stop",
    "SessionEnd": "end",
}
_NOT_THE_PERSONS = ("ide_", "system-reminder", "agent-message", "cross-session-message", "teammate-message")


def text(fields: Fields, name: str, *, required: bool = False) -> str:
    value = fields.get(name)
    if isinstance(value, str):
        return value
    if value is not None or required:
        raise BadPayload(f"has no text in `{name}`")
    return ""


def part(fields: Fields, name: str) -> Fields:
    value = fields.get(name)
    return value if isinstance(value, dict) else {}


def parts(fields: Fields, name: str) -> list[Fields]:
    value = fields.get(name)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def given(**fields: object) -> dict[str, object]:
    """An answer, without its empty fields."""
    return {name: value for name, value in fields.items() if value}


def common_event(payload: Fields, moments: Mapping[str, Moment]) -> Event | None:
    """What every host's payload has. None for an event that is of no interest."""
    name = text(payload, "hook_event_name", required=True)
    if name not in moments:
        return None
    session = payload.get("session_id")
    cwd = os.path.abspath(native_path(text(payload, "cwd")))
    if "\0" in cwd or any("\ud800" <= char < "\udc80" or "\udd00" <= char <= "\udfff" for char in cwd):
        raise BadPayload("has no folder in `cwd`")
    event = Event(name, moments[name], str(session) if isinstance(session, str | int) else "", cwd)
    event.agent = text(payload, "agent_id")
    event.transcript = text(payload, "transcript_path")
    if event.moment in ("start", "end"):
        event.source = text(payload, "source") or text(payload, "reason")
    elif event.moment == "prompt":
        event.prompt = own_words(text(payload, "prompt"))
    return event


def own_words(prompt: str) -> str:
    """Without what an editor, the client or another agent has put into a prompt."""
    for tag in _NOT_THE_PERSONS:
        first, *others = prompt.split(f"<{tag}")
        for number, piece in enumerate(others):
            _, closing, rest = piece.partition(f"</{tag}")
            is_message = tag.endswith("-message") and not first.strip()  # its sender may not close it
            others[number] = rest.partition(">")[2] if closing or is_message else f"<{tag}{piece}"
        prompt = first + "".join(others)
    if prompt.lstrip().startswith(("# Context from my IDE setup", "# Files mentioned by the user")):
        return prompt.rpartition("## My request for Codex:")[2]
    return prompt


def glob_search(pattern: str, where: str) -> tuple[str, str]:
    """A pattern such as `src/db/**/*.py` names the folder that is searched."""
    literal = pattern.translate({ord(char): "*" for char in "?[{"}).partition("*")[0]
    folder = literal[: literal.rfind("/") + 1]
    return pattern, f"{where}/{folder}" if where and not is_absolute(folder) else folder


def parsed_object(source: object) -> Fields:
    """Return the JSON object in a text or in bytes. Anything else, such as half a line, gives `{}`."""
    if isinstance(source, bytes):
        source = source.decode(errors="replace")
    try:
        fields = loads(source) if isinstance(source, str) else None
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}
