"""Only a real occasion is paused, and a pause expires."""

import json

import pytest

from tests.checks.obligations.pushing import is_paused, next_turn
from tests.support.sandbox import lint_first, no_force, proposal


@pytest.mark.parametrize(
    ("command", "paused"),
    [
        ("git push origin --delete old", False),
        ("git push -d origin old", False),
        ("git push origin :old", False),
        ("git push origin :old main", True),
        ("git -C vendor/lib push", False),
        ("git --git-dir=../other/.git push", False),
        ("git --git-dir .git push", True),
        ("gh pr create -R acme/other", False),
        ("GH_REPO=acme/other gh pr create", False),
        ("cd ../other && gh pr create --repo acme/shop", True),
        ("cd ../other && gh pr create", False),
        ("gh pr create --repo Acme/shop", True),
        ("gh pr create --repo upstream/shop", True),
        ('gh pr create --repo "$REPO"', True),
    ],
)
def test_what_sends_none_of_the_work_does_not_wait(box, agent, command, paused):
    box.remember("lint", check=lint_first(before=["git push", "gh pr create"]))
    box.sh(
        "git init -q vendor/lib; git init -q ../other; git remote add origin git@example.com:acme/shop.git"
    )
    agent.edit("a.go", "one", "two")
    assert is_paused(agent, command) == paused


@pytest.mark.parametrize(
    ("command", "enforce", "decision"),
    [
        ("git -C ../other push --force", "pause", ""),
        ("cd ../other && git push --force 2>&1 | tail", "pause", ""),
        ("git -C ../other push --force; git push --force", "pause", "deny"),
        ("git -C ../other push --force", "ask", "ask"),
    ],
)
def test_a_command_check_leaves_another_repository_alone(box, agent, command, enforce, decision):
    box.remember("lease", check=no_force(enforce=enforce))
    box.sh("git init -q ../other")
    assert agent.intend(command).decision == decision


def test_a_persons_check_for_all_projects_holds_anywhere(box, agent):
    fields = json.dumps(proposal("lease", check=no_force(enforce="pause")))
    box.cli("add", "--personal", "--all-projects", "-", stdin=fields)
    box.sh("git init -q ../other")
    agent.prompt()
    assert is_paused(agent, "git -C ../other push --force")


class TestWaiting:
    @pytest.fixture(autouse=True)
    def owed(self, box, project, agent):
        box.remember("lint", check=lint_first(before=None))
        agent.edit("a.go", "one", "two")

    def stop(self, agent, *tasks):
        running = [{"id": name, "type": kind, "status": "running"} for name, kind in tasks]
        return agent.send("Stop", background_tasks=running).places

    def test_for_a_subagent(self, agent):
        assert [self.stop(agent, ("b", "subagent")), self.stop(agent)] == [[], ["a.go"]]

    def test_for_the_settling_command(self, agent):
        agent.pretend("make lint", tool_response={"backgroundTaskId": "b1"})
        assert [self.stop(agent, ("b1", "shell")) for _ in range(2)] == [[], []]
        agent.edit("a.go", "two", "three")
        assert self.stop(agent, ("b1", "shell")) == ["a.go"]

    def test_once_where_the_host_lists_no_tasks(self, agent):
        agent.pretend("make lint", tool_response={"backgroundTaskId": "b1"})
        assert [agent.stop().places for _ in range(2)] == [[], ["a.go"]]

    def test_a_dev_server_excuses_nothing(self, agent):
        agent.pretend("make serve", tool_response={"backgroundTaskId": "b1"})
        assert self.stop(agent, ("b1", "shell")) == ["a.go"]


@pytest.mark.parametrize(
    ("guard", "enforce", "paused"),
    [("checks", None, True), ("off", None, False), ("checks", "report", False)],
)
def test_the_guard_asks_before_the_push_what_the_end_of_the_turn_would(box, agent, guard, enforce, paused):
    box.configure(guard=guard)
    box.remember("lint", check=lint_first(before=None, enforce=enforce))
    agent.edit("a.go", "one", "two")
    assert agent.intend("git commit -am x").silent
    assert agent.intend("gh pr create").silent != paused
    assert agent.intend("git push").silent
    assert agent.stop().places == ["a.go"]


@pytest.mark.parametrize(
    ("turns", "overrules", "paused"), [(1, False, False), (2, False, True), (2, True, False)]
)
def test_a_pause_that_was_heeded_expires(agent, turns, overrules, paused):
    agent.edit("a.go", "one", "two")
    assert is_paused(agent)
    if overrules:
        agent.pretend("git push")
    for _ in range(turns):
        next_turn(agent)
    assert is_paused(agent) == paused


@pytest.mark.parametrize("says_differ", [False, True])
def test_more_debts_than_fit_are_summarised_and_pause_once(box, agent, says_differ):
    for number in range(100):
        say = "Run this package's tests before pushing. " + f"It is number {number}. " * 5 * says_differ
        box.remember(f"m{number}", check=lint_first(unless_ran=[f"make test-p{number}"], say=say))
    agent.prompt() + agent.edit("a.go", "one", "two")
    heard = agent.intend("git push")
    assert [number for number in range(100) if f"`make test-p{number}`" not in heard.text] == []
    assert (heard.decision, is_paused(agent)) == ("deny", False)
