"""The event after a command leaves early only when it has nothing to do."""

import json
import sys
import time

import pytest

from dd_hooks.engine.native import digest
from tests.support.sandbox import cached_hook_command, lint_first, no_force, no_print, on

ERROR = "fatal: unable to reach the licence server"


@pytest.fixture(autouse=True)
def store(box, agent):
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "one\n"})


def settled(agent):
    """A store that has only just been written vouches for nothing."""
    time.sleep(0.05)
    agent.prompt()
    return agent


def opens_the_project(box, payload):
    argv = [sys.executable, "-X", "importtime", *cached_hook_command("claude")[1:]]
    return "fcntl" in box.run(argv, stdin=json.dumps(payload)).stderr


@pytest.mark.parametrize(("command", "expected"), [("cat src/a.py", False), ("sh /dev/null", True)])
def test_a_command_that_only_reads_ends_without_the_project_being_opened(box, agent, command, expected):
    _, call = settled(agent).begin("Bash", command=command)
    assert opens_the_project(box, agent.payload("PostToolUse", **call)) == expected


def test_one_commands_note_does_not_speak_for_another(box, agent):
    """Ids are tried until two share a note's name."""
    twin = next(str(n) for n in range(10**5) if digest("one", "", str(n))[:2] == digest("one", "", "a")[:2])
    writing = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": "a"}
    settled(agent).send("PreToolUse", **writing)
    agent.send("PreToolUse", tool_name="Bash", tool_input={"command": "ls"}, tool_use_id=twin)
    box.write("src/a.py", "print(1)\n")
    agent.send("PostToolUse", **writing)
    assert agent.stop().places == ["src/a.py:1"]


def test_a_refused_calls_note_does_not_speak_for_a_later_one_of_the_same_id(box, agent):
    call = {"tool_name": "Bash", "tool_use_id": "a"}
    settled(agent).send("PreToolUse", **call, tool_input={"command": "ls"})
    agent.send("PreToolUse", **call, tool_input={"command": "make"})
    box.write("src/a.py", "print(1)\n")
    agent.send("PostToolUse", **call, tool_input={"command": "make"})
    assert agent.stop().places == ["src/a.py:1"]


@pytest.mark.parametrize("while_it_runs", [False, True])
def test_a_memory_about_output_fires_whenever_it_was_added(box, agent, while_it_runs):
    def add():
        box.remember("m", on("output", keywords=["licence server"]))

    if not while_it_runs:
        add()
    _, call = settled(agent).begin("Bash", command="git fetch")
    if while_it_runs:
        add()
    assert agent.send("PostToolUse", **call, tool_response={"stdout": ERROR}).memories == ["m"]


@pytest.mark.parametrize("while_it_runs", [False, True])
def test_memories_that_did_not_fit_come_after_the_command(box, agent, while_it_runs):
    box.configure(delivery_limit=1000)
    for name in "abc":
        box.remember(name, on("read", "src/a.py"), body=f"Body<{name}>" + " word" * 120)
    settled(agent)
    if not while_it_runs:
        agent.read("src/a.py")
    _, call = agent.begin("Bash", command="ls")
    if while_it_runs:
        agent.read("src/a.py")
    assert agent.send("PostToolUse", **call).memories == ["b" if while_it_runs else "c"]


def test_a_command_that_only_reads_settles_an_obligation(box, agent):
    box.remember("vet", triggers=[], check=lint_first(unless_ran=["go vet"]))
    settled(agent).write("a.go", "")
    agent.pretend("go vet ./...")
    assert agent.intend("git push").silent


def test_an_error_of_a_command_that_only_reads_counts_towards_a_lesson(box):
    for session in "123":
        agent = settled(box.agent(session, CLAUDE_CODE_ENTRYPOINT="cli"))
        agent.pretend("git fetch", failed=True, error=f"Exit code 1\n{ERROR}")
    assert "three conversations" in agent.stop().text


def test_a_call_that_the_person_let_through_is_logged(box, agent):
    box.remember("lease", check=no_force(enforce="ask"))
    heard, call = settled(agent).begin("Bash", command="git push --force")
    agent.send("PostToolUse", **call)
    assert heard.decision == "ask"
    assert '"overridden"' in next(box.state.rglob("log.jsonl")).read_text()
