"""One adapter for each host, with `read_event(payload, env)` and `write_answer(name, answer)`."""

HOSTS = ("claude", "codex", "gemini")
