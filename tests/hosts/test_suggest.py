"""From real conversations to a memory that fires."""

import pytest

from tests.client.claude import Claude, tool
from tests.hosts.test_obligations import by_codex

pytestmark = pytest.mark.client


def test_a_recurring_error_becomes_a_memory_that_the_next_conversation_gets(box):
    box.commit({"build.sh": '[ "$OFFLINE" ] || { echo "error: the mirror refused the handshake"; exit 1; }'})
    commands = ["sh build.sh | tail", "OFFLINE=1 sh build.sh"]
    box.cli("init", "--host", "codex")
    box.cli("init")
    by_codex(box, commands)
    with Claude(box) as claude:
        claude.turn("Build it.", *(tool("Bash", command=command) for command in commands))
    with Claude(box, tools="mcp__dd-hooks") as claude:
        assert "in 2 conversations" in claude.turn("Suggest.", tool("mcp__dd-hooks__memory_suggest"))
    (lead,) = box.json("suggest", "--add")
    box.cli("accept", lead["draft"]["topic"])
    assert box.json("replay")["memories"][lead["draft"]["id"]] == {"delivered": 2}
    with Claude(box) as claude:
        assert "once it had `OFFLINE=1`" in claude.turn("Build it.", tool("Bash", command=commands[0]))
