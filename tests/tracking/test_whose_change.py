"""The finer rules of who made a change."""

import time

import pytest

from tests.support.sandbox import no_print


@pytest.fixture(autouse=True)
def checked(box):
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "one\ntwo\n"})


def test_a_violation_that_a_stash_set_aside_is_the_agents_when_the_person_brings_it_back(box, agent):
    agent.edit("src/a.py", "one", "print(1)")
    box.sh("git stash -q")
    agent.edit("src/a.py", "two", "2")
    box.sh("git checkout -q . && git stash pop -q")
    assert agent.stop().places == ["src/a.py:1"]


def test_a_change_made_while_the_call_waited_for_permission_is_not_the_agents(box, agent):
    _, call = agent.begin("Bash", command="sh /dev/null")
    box.write("src/a.py", "print(1)\n")
    time.sleep(5.2)  # longer than a host may take to report a command's end
    agent.send("PostToolUse", **call, duration_ms=1)
    assert agent.stop().silent


def test_the_hosts_own_account_of_an_edit_leaves_out_what_the_person_did_meanwhile(box, agent):
    _, call = agent.begin("Edit", file_path="src/a.py", old_string="two", new_string="print(2)")
    box.write("src/a.py", "print(1)\nprint(2)\n")
    agent.send("PostToolUse", **call, tool_response={"originalFile": "print(1)\ntwo\n"})
    assert agent.stop().places == ["src/a.py:2"]


def test_an_edit_that_failed_changed_nothing(box, agent):
    _, call = agent.begin("Edit", file_path="src/a.py", old_string="two", new_string="2")
    box.write("src/a.py", "print(1)\n")
    agent.send("PostToolUseFailure", **call)
    assert agent.stop().silent


def test_a_command_that_the_host_moved_to_the_background_is_not_judged_half_done(box, agent):
    _, call = agent.begin("Bash", command="sh /dev/null")
    box.write("src/a.py", "print(1)\n")
    agent.send("PostToolUse", **call, tool_response={"backgroundTaskId": "b1"})
    assert agent.stop().silent


def test_a_refused_edit_of_a_session_that_has_ended_hides_nothing(box, agent):
    agent.begin("Edit", file_path="src/a.py", old_string="one", new_string="1")
    agent.send("SessionEnd", reason="clear")
    successor = box.agent("two")
    successor.bash("echo 'print(1)' >> src/a.py")
    assert successor.stop().places == ["src/a.py:3"]
