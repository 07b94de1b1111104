"""Output, other servers, subagents and compaction in the real Codex and Gemini CLI."""

import json
import re

import pytest

from tests.client.claude import SUBAGENT, installed
from tests.client.other_hosts import GeminiApi, codex, codex_call, gemini_call, gemini_command
from tests.client.scripted_api import filling_the_context, noting
from tests.client.terminal import Terminal
from tests.support.sandbox import between, no_print, on

pytestmark = pytest.mark.client

PROPOSAL = {"topic_key": "sdd/dark/proposal", "content": "Dark mode"}
REMINDER = "[SDD] Change in progress: dark"


@pytest.fixture
def file_server(box):
    box.remember("read", on("read", "src/**"))
    box.remember("port", on("output", keywords=["address already in use"]))
    box.remember("docs", on("write", "docs/**"))
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "pass\n", "docs/a.md": "", "serve.sh": "echo Address already in use; exit 1"})
    server = installed("@modelcontextprotocol/server-filesystem/dist/index.js")
    return {"command": "node", "args": [server, str(box.root)]}


def test_codex(box, file_server):
    def run(command):
        return codex_call("exec_command", cmd=command, login=False)

    def wait(context):
        return codex_call("wait_agent", "multi_agent_v1", targets=re.findall('"agent_id":"(.+?)"', context))

    server = f"command = 'node'\nargs = {json.dumps(file_server['args'])}\nrequired = true\n"
    box.write(".codex/config.toml", f"[mcp_servers.files]\n{server}default_tools_approval_mode = 'approve'\n")
    box.cli("init", "--host", "codex")
    read, early, helper = run("cat src/a.py"), [], []
    subagent = [read, run("echo 'print(1)' > src/b.py"), None, noting(helper, run("rm src/b.py"))]
    steps = [
        *(codex_call("mem_save", "mcp__dd_hooks", **PROPOSAL), read, run("sh serve.sh")),
        codex_call("write_file", "mcp__files", path=str(box.root / "docs/b.md"), content="New"),
        *(codex_call("spawn_agent", "multi_agent_v1", message=SUBAGENT), wait, read),
        *(noting(early, filling_the_context(run("true"))), read),
    ]
    context = codex(box, "Go.", steps, subagent)
    assert between(early[0], "Body<", ">") == ["read", "port", "docs"]
    assert box.read("docs/b.md") == "New"
    assert between(helper[0], "Body<", ">") == ["read", "logging"]
    assert between(helper[0], "[CHECK] ", ": ") == ["src/b.py:1"]
    assert (between(context, "Body<", ">"), context.count(REMINDER)) == (["read"], 1)


def test_gemini_with_a_person(box, file_server):
    def run(command):
        return gemini_call("run_shell_command", command=command)

    box.write(".gemini/settings.json", json.dumps({"mcpServers": {"files": file_server}}))
    box.cli("init", "--host", "gemini")
    read, early, late, helper = gemini_call("read_file", file_path="src/a.py"), [], [], []
    steps = [
        *(gemini_call("mcp_dd-hooks_mem_save", **PROPOSAL), read, run("sh serve.sh")),
        gemini_call("mcp_files_write_file", path=str(box.root / "docs/b.md"), content="New"),
        gemini_call("invoke_agent", agent_name="generalist", prompt=SUBAGENT),
        *(run("rm .dd/memories/docs.json"), noting(early)),
    ]
    subagent = [read, noting(helper)]
    with GeminiApi(steps, subagent) as api, Terminal(box, gemini_command(box, api)) as terminal:
        terminal.wait_for("Type your message")
        terminal.wait_for("2 MCP servers")
        terminal.enter("Go.")
        terminal.wait_for("for a person to decide")
        assert "docs" in box.stored()
        terminal.press("Enter")
        terminal.wait_until(lambda: early and "esc to cancel" not in terminal.screen)
        assert "docs" not in box.stored()
        terminal.enter("/compress")
        terminal.wait_until(lambda: re.search("Compression was|history compressed", terminal.screen))
        api.script += [read, noting(late)]
        terminal.enter("Go on.")
        terminal.wait_until(lambda: late)
    assert between(early[0], "Body<", ">") == ["read", "port", "docs"]
    assert ("pass" in helper[0], "Body<" in helper[0]) == (True, False)  # it shares the main agent's record
    since = late[0].partition("Go on.")[2]
    assert (between(since, "Body<", ">"), since.count(REMINDER)) == (["read"], 1)
