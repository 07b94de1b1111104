"""A run that printed a failure has failed, and the latest run decides."""

import pytest

from tests.checks.obligations.pushing import RED, is_paused, printing
from tests.support.sandbox import lint_first


@pytest.fixture(autouse=True)
def changed(project, agent):
    agent.edit("a.go", "one", "two")


@pytest.mark.parametrize(
    ("command", "output", "settles"),
    [
        ("make lint | tail", RED, False),
        ("cd . && make lint 2>&1 | tail -5", RED, False),
        ("make lint; echo done", RED, False),
        ("make lint || true", RED, False),
        ("set -o pipefail; make lint | tail; echo done", RED, False),
        ("make lint | tail", "bash: line 1: make: command not found\n", False),
        ("make lint | tail", "error: charge failed\nok  \tshop/cart\t0.004s\n", True),
        ("make lint | tail; go test ./... | tail", RED, True),
        ("make lint | tail; go test ./... | tail", "make: *** [Makefile:2: lint] Error 1\n", False),
        ("make lint", RED, True),  # its own status is there to be trusted
    ],
)
def test_the_output_decides_where_the_status_is_hidden(agent, command, output, settles):
    printing(agent, command, output)
    assert is_paused(agent) != settles


def test_a_failure_opens_the_debt_again_makes_it_new_and_is_quoted(agent):
    agent.pretend("make lint")
    assert not is_paused(agent)
    for _ in range(2):
        printing(agent, "make lint | tail", RED)
        heard = agent.intend("git push")
        assert (heard.decision, 'The latest run failed: "' in heard.text, "FAIL" in heard.text) == (
            "deny",
            True,
            True,
        )
        assert not is_paused(agent)


def test_a_failure_opens_nothing_for_an_agent_that_changed_nothing(box):
    other = box.agent("two")
    other.pretend("make lint", failed=True)
    assert not is_paused(other)


def test_a_push_that_fails_behind_a_passing_run_reopens_nothing(agent):
    agent.pretend("make lint")
    agent.pretend("make lint && git push", failed=True, error="Exit code 1\n! [rejected] main -> main")
    assert not is_paused(agent)


def test_of_two_runs_that_overlap_the_one_that_began_later_decides(agent):
    _, earlier = agent.begin("Bash", command="make lint")
    agent.pretend("make lint", failed=True)
    agent.send("PostToolUse", **earlier)
    assert is_paused(agent)


@pytest.mark.parametrize(("output", "settles"), [(RED, False), ("ok\n", True)])
def test_a_background_runs_output_is_read_too(box, agent, output, settles):
    file = box.write("../b1.output", output)
    agent.pretend("make lint | tail", tool_response={"backgroundTaskId": "b1"})
    agent.prompt(f"<task-notification>b1<output-file>{file}</output-file><status>completed</status>")
    assert is_paused(agent) != settles


@pytest.mark.parametrize(("output", "places"), [(RED, ["git push"]), ("ok\n", [])])
def test_a_push_that_did_not_wait_runs_and_a_failure_is_reported_at_once(agent, output, places):
    heard = printing(agent, "make lint | tail && git push", output)
    assert (heard.decision, heard.places) == ("", places)
    assert is_paused(agent) == bool(places)


@pytest.mark.parametrize(
    ("command", "asked"),
    [
        ("make lint | tail && git push", True),
        ("make lint; git push", True),
        ("make lint && echo ok; git push", True),
        ("make lint && git push", False),
        ("make lint && git push 2>&1 | tail; echo done", False),
        ("make lint || exit 1; git push", False),
        ("set -o pipefail; make lint | tail && git push", False),
        ("set -e; make lint; git push", False),
        ("set -xe; make lint; git push", False),
        ("set +x -e; make lint; git push", False),
        ("set -o errexit; make lint; git push", False),
        ("bash greet.sh -everyone; make lint; git push", True),
        ("set -e; make lint | tail; git push", True),
    ],
)
def test_ask_stops_a_push_that_a_failure_would_not_stop(box, agent, command, asked):
    box.remember("lint", check=lint_first(enforce="ask"))
    agent.prompt()
    assert (agent.intend(command).decision == "ask") == asked
