"""An argument that would change the result is honoured or refused."""

import json
import re

from dd_hooks.hosts.command import ENGRAM_TOOLS
from tests.support.mcp_client import connected
from tests.support.sandbox import proposal


def test_update(tools):
    number = re.search(r"#(\d+)", tools.mem_save(topic_key="sdd/a/tasks", observation="[ ] a [ ] b"))[1]
    tools.mem_update(id=number, find="[ ]", replace="[x]", session_id="1")
    for arguments in ({}, {"find": "zz", "replace": ""}, {"find": "a"}, {"title": "t", "extend": "c"}):
        tools.refusal("mem_update", id=number, **arguments)
    assert "force" in tools.refusal("mem_delete", id=number, force=True)
    assert tools.mem_get_observation(id=number, verbose=True).endswith("\n\n[x] a [x] b")


def test_search(tools):
    tools.mem_save(title="odd/login/tasks-old", content="Sessions last a day. odd login tasks")
    assert "Found 1" in tools.mem_search(query="sessions audit", match_mode="any")
    assert "No observations" in tools.mem_search(query="sessions audit", match_mode="all")
    assert "No observations" in tools.mem_search(query="odd/login/tasks")
    assert "since" in tools.refusal("mem_search", query="day", since="2026-01-01")
    assert "Ignored" in tools.mem_search(query="day", colour="red")


def test_a_misspelt_field_of_a_proposal_is_refused(tools):
    assert "checks: is not supported" in tools.refusal("memory_propose", **proposal("m"), checks={"a": 1})


def test_engrams_newer_tools(tools):
    assert {tool.name for tool in tools.listed() if tool.name.startswith("mem_")} == set(ENGRAM_TOOLS)
    assert tools.mem_suggest_topic_key(type="bugfix", title="Größe of N+1").endswith(" bugfix/grosse-of-n-1")
    tools.mem_session_end(id="s", summary="We shipped")
    assert "We shipped" in tools.mem_context(limit=1)


def test_the_tools_stay_within_their_budget_of_context(tools):
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.listed()]
    assert len(json.dumps(listed, separators=(",", ":"))) < 9000


def test_a_new_engram_registration_lists_only_its_tools_and_an_old_one_all(box):
    box.cli("init", "--shared", "--engram")
    servers = json.loads(box.read(".mcp.json"))
    with connected(box, arguments=servers["mcpServers"]["engram"]["args"]) as tools:
        assert {tool.name for tool in tools.listed()} == set(ENGRAM_TOOLS)
    servers["mcpServers"]["engram"]["args"] = ["mcp"]
    box.write(".mcp.json", json.dumps(servers))
    box.cli("init", "--shared")
    assert json.loads(box.read(".mcp.json")) == servers
