"""Events through the MCP server, and through two registrations at once."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from dd_hooks.hosts.command import EVENT_TOOL
from tests.support.mcp_client import connected
from tests.support.sandbox import (
    Heard,
    Sandbox,
    as_resident_call,
    cached_hook_command,
    no_force,
    no_print,
    on,
    proposal,
)


def play_a_turn(box):
    box.configure(guard="checks")
    box.remember("read", on("read prompt", "src/**"))
    box.remember("lease", check=no_force())
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "pass\n"})
    agent, helper = box.agent(), box.agent(subagent="helper")
    heard = (
        agent.prompt("Größe") + agent.read("src/a.py") + helper.bash("cat src/a.py") + agent.read("src/a.py")
    )
    heard += (
        agent.intend("git push --force")
        + agent.intend("git push --force")
        + agent.intend("dd-hooks archive read")
    )
    heard += agent.edit("src/a.py", "pass", "print(1)") + helper.bash("echo 'print(2)' > src/b.py; false")
    return heard + helper.stop() + agent.stop() + agent.stop()


@pytest.mark.real_process
def test_both_entries_give_the_same_answers(box, tmp_path):
    expected = play_a_turn(Sandbox(tmp_path / "stdin"))
    assert expected.places == ["git push --force", "src/b.py:1", "src/a.py:1"]
    with connected(box) as tools:
        box.hook = lambda stdin: Heard(
            [json.loads(tools.call(EVENT_TOOL, as_resident_call(json.loads(stdin)))[1])]
        )
        assert play_a_turn(box).answers == expected.answers


def test_two_registrations_answer_each_event_once(box, tmp_path):
    expected = play_a_turn(Sandbox(tmp_path / "single"))
    single = box.hook

    def both(stdin):
        with ThreadPoolExecutor() as pool:
            return sum(
                pool.map(
                    lambda scope: single(stdin, cached_hook_command("claude", scope)), ("local", "user")
                ),
                Heard(),
            )

    box.hook = both
    box.agent().start()
    assert list(filter(None, play_a_turn(box).answers)) == list(filter(None, expected.answers))


def test_the_model_cannot_send_events(box, tools, agent):
    box.remember("m", on("read", "a"))
    box.remember("logging", check=no_print())
    agent.read("a") + agent.write("src/a.py", "print(1)")
    assert tools.call(EVENT_TOOL, as_resident_call(agent.payload("SessionStart")) | {"source": "clear"})[0]
    assert tools.call(
        EVENT_TOOL, as_resident_call(agent.payload("Stop")), {"claudecode/toolUseId": "toolu_1"}
    )[0]
    assert agent.read("a").silent
    assert agent.stop().places == ["src/a.py:1"]


def test_a_stuck_proposal_holds_up_no_event(box, tools, agent):
    box.remember("m", on("prompt", keywords=["hello"]))
    with ThreadPoolExecutor() as pool:
        with box.store().project.lock_store():
            stuck = pool.submit(lambda: tools.memory_propose(**proposal("new")))
            for session in "12345":
                event = as_resident_call(box.agent(session).payload("UserPromptSubmit", prompt="hello"))
                assert "Body<m>" in tools.call(EVENT_TOOL, event)[1]
            assert not stuck.done()
        assert "Proposed" in stuck.result()
