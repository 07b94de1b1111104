"""Hook events that arrive as MCP tool calls, and are answered by the same handler as those on stdin.

The tool is not listed, so the model does not know of it.
"""

import os
from collections.abc import Mapping
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.native import dumps, loads
from dd_hooks.hook.entry import LARGEST_PAYLOAD, answer

_NOT_TEXT = ("tool_input", "tool_response", "duration_ms", "is_interrupt", "background_tasks")


def answer_event(arguments: Mapping[str, Any], meta: Mapping[str, Any] | None) -> str:
    # The client marks the model's own calls. Epochs start by command hook only, so no call resets one.
    is_the_models = "claudecode/toolUseId" in (meta or {})
    if is_the_models or arguments.get("hook_event_name") in ("SessionStart", "SessionEnd"):
        raise Invalid("this tool takes events from the client's hooks only. Nothing was done.")
    if sum(len(value) for value in arguments.values() if isinstance(value, str)) > LARGEST_PAYLOAD:
        return dumps(answer(bytes(LARGEST_PAYLOAD + 1), "claude", os.environ))
    # Every field arrives as text: an absent one empty, an object as JSON.
    payload = {
        name: _value(name, value) for name, value in arguments.items() if value != "" or name == "agent_type"
    }
    return dumps(answer(payload, "claude", os.environ, str(arguments.get("scope", ""))))


def _value(name: str, text: object) -> object:
    try:
        return loads(text) if name in _NOT_TEXT and isinstance(text, str) else text
    except ValueError:
        return text
