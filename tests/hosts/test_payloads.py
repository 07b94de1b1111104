"""Copilot's and OpenCode's events, without the clients."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dd_hooks.engine.native import digest
from dd_hooks.hosts import HOSTS, host_named
from dd_hooks.hosts.copilot.calls import shell_ending
from dd_hooks.hosts.copilot.servers import mcp_name
from dd_hooks.hosts.event import BadPayload
from tests.support.sandbox import cached_hook_command, on


@pytest.mark.parametrize(
    ("news", "ending"),
    [
        ("hi\n<shellId: a b completed with exit code 0>", "completed"),
        ("<shellId: 9 completed with exit code 0>\n<shellId: a b completed with exit code 10>", "failed"),
        ("<command started in detached background with shellId: a b>", "running"),
        ("<command with shellId: a b is still running after 30 seconds. Wait.>", "running"),
        ("<command with shellId: a b moved to background by the user.>", "running"),
        ("<detached command with shellId: a b was cancelled>", "unknown"),
        ('Shell command "Lint" (shellId: a b) has exited with exit code 2.', "failed"),
        ('Shell command "Lint" (shellId: a b) has completed successfully.', "completed"),
        ('Detached shell "Lint" (shellId: a b) has completed.', "unknown"),
    ],
)
def test_how_a_copilot_shell_stands(news, ending):
    assert shell_ending(news) == (digest("a b"), ending)


@pytest.mark.parametrize(
    ("tool", "name"),
    [
        ("hub-open_pr", "mcp__hub__open_pr"),
        ("not-listed-open_pr", "mcp__not-listed__open_pr"),
        ("my-docs-get-page", "mcp__my-docs__get-page"),
    ],
)
def test_a_copilot_tools_server(box, tool, name):
    box.write(".mcp.json", json.dumps({"mcpServers": {"my": {}, "my-docs": {}}}))
    assert mcp_name(tool, {"COPILOT_PROJECT_DIR": str(box.root)}) == name


KEYS = st.sampled_from(
    "path paths filePath pattern command workdir file_text old_str oldString content patchText "
    "text_result_for_llm output exit".split()
)
ANYTHING = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "a", "\0", "\ud800", "shellId: >", "*** Add File: "]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=6,
)
TOOLS = (
    "Read Grep Glob Edit Bash read_bash a-b-c read grep glob write edit apply_patch bash mcp__a__edit_file"
)
PAYLOADS = st.fixed_dictionaries(
    {
        "hook_event_name": st.sampled_from(["PreToolUse", "PostToolUse", "Notification", "Stop"]),
        "tool_name": st.sampled_from(TOOLS.split()),
        "tool_input": ANYTHING,
    },
    optional=dict.fromkeys(["tool_result", "tool_response", "message", "parent_agent_id"], ANYTHING),
)


@given(st.sampled_from(["copilot", "opencode"]), PAYLOADS)
def test_any_payload_is_read_or_refused_by_name(host, payload):
    try:
        event = host_named(host).read_event(payload, {})
    except BadPayload as error:
        assert str(error).startswith("has no text in `")
    else:
        assert event is None or len(event.call.id) == 24


@pytest.mark.parametrize(
    ("host", "tool", "key"),
    [("copilot", "Read", "path"), ("opencode", "read", "filePath"), ("claude", "Read", "file_path")],
)
def test_an_event_imports_nothing_heavy_and_no_other_host(box, agent, host, tool, key):
    box.remember("m", on("read", "a"))
    agent.leave_the_index_fresh()
    argv = [sys.executable, "-X", "importtime", *cached_hook_command(host)[1:]]
    done = box.run(argv, stdin=json.dumps(agent.payload("PreToolUse", tool_name=tool, tool_input={key: "a"})))
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Body<m>" in done.stdout
    assert not modules & set("pydantic dataclasses pathlib typing logging re json".split())
    assert [name for name in HOSTS if f"dd_hooks.hosts.{name}" in modules] == [host]
