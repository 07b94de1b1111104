"""The MCP server, resident hooks and replay, in the real Claude Code."""

import json
import re

import pytest

from tests.client.claude import Claude, delegate, tool
from tests.support.sandbox import no_force, no_print, on, proposal

pytestmark = pytest.mark.client


def test_a_proposal_is_delivered_only_once_accepted_and_so_is_its_revision(box):
    box.commit({f"src/{number}.py": "" for number in range(4)})
    box.cli("init")
    reads = (tool("Bash", command=f"cat src/{number}.py") for number in range(4))
    with Claude(box, tools="mcp__dd-hooks") as claude:
        for version in ("first", "second"):
            propose = tool(
                "mcp__dd-hooks__memory_propose", **proposal(version, on("read", "src/**"), topic="a/b")
            )
            context = claude.turn("Learn.", propose, next(reads))
            assert context.count("It waits for a person") == 1 + (version == "second")
            assert f"[TRAP] About {version}" not in context
            assert "for a person to decide" in claude.turn(
                "Try.", tool("Bash", command="dd-hooks accept a/b")
            )
            box.cli("accept", "a/b")
            assert claude.turn("Read.", next(reads)).count(f"[TRAP] About {version}") == 1


@pytest.mark.parametrize("flags", [[], ["--resident"]], ids=str)
def test_one_subagent_saves_and_another_retrieves_after_compaction(box, flags):
    box.cli("init", "--engram", *flags)
    key, text = "sdd/dark/proposal", "# Proposal\n" + "Much to say. " * 50 + "The end."

    def retrieve(context):
        return tool("mcp__engram__mem_get_observation", id=re.findall(r"\[1\] #(\d+)", context)[-1])

    with Claude(box, tools="mcp__engram") as claude:
        claude.turn(
            "Propose.",
            delegate("save"),
            subagent=[tool("mcp__engram__mem_save", topic_key=key, content=text)],
        )
        for command in ("/compact", "/clear"):
            claude.turn(command)
            search = tool("mcp__engram__mem_search", query=key, project="my-app")
            context = claude.turn("Go on.", delegate("retrieve"), subagent=[search, retrieve])
            assert context.count("[SDD] Change in progress: dark") == 1
            assert "Next phase: spec." in context
            assert text in claude.subagent_context


def test_resident_hooks_work_and_come_back_when_the_server_is_killed_in_mid_turn(box):
    box.configure(guard="checks")
    box.remember("read", on("read", "src/**"))
    box.remember("lease", check=no_force())
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "pass\n"})
    box.cli("init", "--resident")
    # Among the client's own children, so that no other test's server is hit.
    kill = tool("Bash", command="pkill -9 -P $PPID -f 'dd_hooks mc[p]' && echo server killed")
    edit = tool("Edit", file_path=str(box.root / "src/a.py"), old_string="pass", new_string="print(1)")
    with Claude(box) as claude:
        assert "repeat it unchanged" in claude.turn("Push.", tool("Bash", command="git push --force"))
        context = claude.turn("Work.", edit, kill, tool("Bash", command="cat src/a.py"))
        assert context.count("server killed") == 2
        assert context.count("Body<read>") == context.count("[CHECK] src/a.py:1") == 1
        assert "dd_hooks_event" not in json.dumps(claude.api.requests)


def test_a_server_that_never_connects_blocks_nothing_and_is_reported(box):
    box.commit({"a.txt": "the file's text\n"})
    box.cli("init", "--resident")
    state = box.home / ".claude.json"
    state.write_text(state.read_text().replace('"-P"', '"--no-such-flag"'))
    with Claude(box) as claude:
        assert "the file's text" in claude.turn("Read.", tool("Bash", command="cat a.txt"))
        assert "MCP server 'dd-hooks' not connected" in claude.hook_output
    assert "the MCP server does not start" in box.cli("doctor", code=1)


def test_replay_gives_what_the_live_hook_gave(box):
    box.remember("word", on("prompt", keywords=["deploy"]))
    box.remember("read", on("read", "src/**"))
    box.remember("edit", on("edit", "docs/**"))
    box.remember("lease", check=no_force())
    box.remember("logging", check=no_print())
    box.remember("waiting", on("write", "docs/**"), status="candidate")
    box.commit({"src/a.py": "pass\n"})
    box.cli("init")
    read = tool("Bash", command="cat src/a.py")
    with Claude(box) as claude:
        claude.turn(
            "Deploy.", read, read, tool("Write", file_path=str(box.root / "docs/new.md"), content="a")
        )
        claude.turn(
            "Delegate.", delegate("deploy"), tool("Bash", command="git push --force"), subagent=[read]
        )
        claude.turn("/compact")
        claude.turn(
            "Edit.",
            read,
            tool("Edit", file_path=str(box.root / "src/a.py"), old_string="pass", new_string="print(1)"),
        )
    live = {
        name: {k: v for k, v in row.items() if k not in ("characters", "unfixed")}
        for name, row in box.json("log")["memories"].items()
    }
    assert live["read"] == {"delivered": 3}
    assert box.json("replay")["memories"] == live
    assert box.json("replay", "--memory", "waiting")["memories"] == {"waiting": {"delivered": 1}}
