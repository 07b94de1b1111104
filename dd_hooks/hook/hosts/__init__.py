"""One adapter for each host, with `read_event(payload, env)` and `write_answer(name, answer)`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

HOSTS = ("claude", "codex", "gemini")
_SET_IN_AN_AGENTS_SHELL = (
    *("CLAUDECODE", "GEMINI_CLI", "CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"),
    *("COPILOT_CLI", "OPENCODE", "CURSOR_AGENT"),
)


def in_agents_shell(env: Mapping[str, str]) -> bool:
    return any(env.get(name) for name in _SET_IN_AN_AGENTS_SHELL)
