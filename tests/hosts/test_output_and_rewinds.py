"""The newer roads, in the real Claude Code."""

import json

import pytest

from tests.client.claude import Claude, installed, tool
from tests.support.sandbox import between, no_print, on

pytestmark = pytest.mark.client


@pytest.mark.parametrize("flags", [[], ["--resident"]], ids=str)
def test_output_and_a_real_file_server(box, flags):
    box.remember("port", on("output", keywords=["address already in use"]))
    box.remember("source", on("write", "src/**"))
    box.remember("logging", check=no_print())
    box.commit({"serve.sh": "echo Address already in use >&2; exit 1", "src/a.py": ""})
    box.cli("init", *flags)
    server = installed("@modelcontextprotocol/server-filesystem/dist/index.js")
    servers = {"mcpServers": {"files": {"command": "node", "args": [server, str(box.root)]}}}
    with Claude(box, "--mcp-config", json.dumps(servers), tools="mcp__files") as claude:
        write = tool("mcp__files__write_file", path=str(box.root / "src/b.py"), content="print(1)")
        context = claude.turn("Go.", tool("Bash", command="sh serve.sh"), write)
    assert between(context, "Body<", ">") == ["port", "source", "logging"]
    assert between(context, "[CHECK] ", ": ") == ["src/b.py:1"]


def test_what_a_rewind_removed_comes_again_and_nothing_else(box):
    for name in "ab":
        box.remember(name, on("read", name))
        box.write(name, name)
    box.remember("word", on("prompt", keywords=["refund"]))
    box.cli("init")
    read_a, read_b = (tool("Read", file_path=str(box.root / name)) for name in "ab")
    with Claude(box) as claude:
        claude.turn("First.", read_a)
        last = [event for event in claude.events if event["type"] == "assistant"][-1]
        claude.turn("Now the refund.", read_b)
        assert between(claude.turn("The refund again.", read_a, read_b), "Body<", ">") == ["a", "word", "b"]
    # The client writes its transcript a moment late, and the mock can end a whole turn in that time.
    pause = tool("Bash", command="sleep 1")
    with Claude(box, "--resume", last["session_id"], "--resume-session-at", last["uuid"]) as claude:
        context = claude.turn("The refund, another way.", pause, read_a, read_b)
    assert sorted(between(context, "Body<", ">")) == ["a", "b", "word"]
