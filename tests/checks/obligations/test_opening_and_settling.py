"""`if_changed`."""

import pytest

from tests.checks.obligations.pushing import is_paused
from tests.support.sandbox import lint_first, no_print


@pytest.mark.parametrize(
    ("command", "failed", "settles"),
    [
        ("make lint", False, True),
        ("cd . && make -j4 lint 2>&1 | tail -5", False, True),
        ("make lint | grep error", True, True),
        ("make lint; false", True, True),
        ("(make lint || true) && false", True, True),
        ("sh -c 'make lint' | cat", True, True),
        ("make lint", True, False),
        ("make lint && echo done", True, False),
        ("true; (cd . && make lint) && echo done", True, False),
        ("set -o pipefail; make lint | cat", True, False),
        ("make build && make lint 2>&1 | tail -5", True, False),
        ("make build && (make lint | tail -5) && echo done", True, False),
        ("cd nowhere && sh -c 'make lint | tail -5'", True, False),
        ("make build && make lint 2>&1 | tail -5", False, True),
        ("make build && make lint | grep error", True, True),
        ("make build && make lint | tail -5 && make test", True, True),
        ("make lint | tail -5 && make build && make test | tail -5", True, True),
        ("f() { make lint; }", False, False),
        ("f() { make lint; }; echo f", False, False),
        ("f() { make lint; }; f", False, True),
        ("f() { make lint; }; f", True, False),
        ("f() { make lint; f; }; retry f", False, True),
        ("make fmt lint", False, True),
        ("make V=1 fmt lint test", False, True),
        ("make fmt lint", True, False),
        ("make -n fmt lint", False, False),
        ("make fmt -C lint", False, False),
        ("make lint &", False, False),
        ("make -n lint", False, False),
        ("make -sn lint", False, False),
        ("make lint -nj4", False, False),
        ("make -q lint", False, False),
        ("nice -n 5 make -n lint", False, False),
        ("some-runner make -n lint", False, False),
        ("conda run -n env make lint", False, True),
        ("nice -n 5 make lint", False, True),
        ("xargs -n 1 make lint", False, True),
        ("make -fmain.mk lint", False, True),
        ("mise exec -- nice -n 5 make lint", False, True),
        ("make lint --help", False, False),
        ("echo make lint", False, False),
        ("git commit -m 'make lint'", False, False),
        ("brew install make lint", False, False),
    ],
)
def test_which_runs_settle(agent, command, failed, settles):
    agent.edit("a.go", "one", "two")
    agent.pretend(command, failed)
    assert is_paused(agent) != settles


@pytest.mark.parametrize(
    ("command", "settles"),
    [
        ("mise run -n lint", False),
        ("mise run lint -n 4", True),
        ("just -n lint", False),
        ("just lint -n 4", True),
        ("task lint -n", False),
        ("task lint -- -n 4", True),
    ],
)
def test_a_flag_that_is_handed_to_the_task_is_no_dry_run(box, agent, command, settles):
    box.remember("lint", check=lint_first(unless_ran=["mise run lint", "just lint", "task lint"]))
    agent.edit("a.go", "one", "two")
    agent.pretend(command)
    assert is_paused(agent) != settles


def test_a_run_must_be_seen_to_end(agent):
    agent.edit("a.go", "one", "two")
    agent.intend("make lint")
    agent.pretend("make lint | cat", True, error="Interrupted", is_interrupt=True)
    agent.pretend("make lint", tool_response={"backgroundTaskId": "b1"})
    assert is_paused(agent)
    agent.edit("a.go", "two", "three")
    agent.pretend("make lint", tool_response={"backgroundTaskId": "b2"})
    agent.prompt("<task-notification><task-id>b2</task-id><status>completed</status>")
    assert not is_paused(agent, "git push origin")


def test_a_change_during_the_run_stays_owed(box, agent):
    _, call = agent.begin("Bash", command="make lint")
    box.agent(subagent="helper").edit("b.go", "one", "two")
    agent.send("PostToolUse", **call)
    assert "You changed b.go. That is settled by running `make lint`." in agent.intend("git push").text


@pytest.mark.parametrize(
    ("command", "paused"),
    [
        ("make lint && git push", False),
        ("git push && make lint", True),
        ("make lint && sed -i s/a/b/ b.go && git push", True),
        ("sed -i s/a/b/ b.go; make lint; git push", False),
        ("git push --dry-run", False),
        ("git push -un origin", False),
        ("sudo -n git push", True),
        ("make lint || git push", True),
        ("cd . && sh -c 'make lint' || { echo anyway; git push; }", True),
        ("make lint || exit 1; git push", False),
        ("make lint && git push || git push -u origin main", False),
        ("make lint; make lint || git push", False),
        ("! make lint || git push", False),
        ("ship() { git push; }; make lint && ship", False),
        ("lint() { make lint; }; git push; lint", True),
    ],
)
def test_order_on_one_line(agent, command, paused):
    agent.edit("a.go", "one", "two")
    assert is_paused(agent, command) == paused
    assert not is_paused(agent, command)


@pytest.mark.parametrize(
    ("command", "opens"),
    [
        ("sh fmt.sh", True),
        ("rm a.go", True),
        ("git mv a.go c.txt", True),
        ("printf '\\0' > c.go", True),
        ("sh fmt.sh; make lint | cat", False),
        ("make lint | cat; echo x >> a.go", True),
        ("git merge -q other && sh /dev/null", False),
    ],
)
def test_which_changes_open_a_debt(box, agent, command, opens):
    box.sh("git checkout -qb other; echo theirs >> a.go; git commit -qam Theirs; git checkout -q main")
    box.write("b.go", "the person's\n")
    agent.bash(command)
    assert is_paused(agent) == opens


@pytest.mark.parametrize(
    ("way", "is_here"),
    [
        ("cd ../other &&", False),
        ("env -C ../other", False),
        ("cd ../not-cloned-yet &&", False),
        ("cd link-out &&", False),
        ("cd ../link-in &&", True),
        ("cd docs &&", True),
        ("cd .. &&", True),
        ('cd "$SOMEWHERE" &&', True),
    ],
)
def test_a_command_in_another_repository_neither_waits_nor_settles(box, agent, way, is_here):
    box.sh('git init -q ../other; mkdir docs; ln -s ../other link-out; ln -s "$PWD" ../link-in')
    agent.edit("a.go", "one", "two")
    assert not is_paused(agent, "git -C ../other push")
    assert is_paused(agent, f"{way} git push") == is_here
    agent.edit("a.go", "two", "three")
    agent.pretend(f"{way} make lint")
    assert is_paused(agent) != is_here


def test_the_guard_lets_another_repository_publish(box, agent):
    box.remember("logging", check=no_print())
    box.configure(guard="checks")
    box.sh("git init -q ../other")
    agent.write("src/a.py", "print(1)\n")
    assert not is_paused(agent, "git -C ../other commit -m x")
    assert is_paused(agent, "git commit -m x")


def test_a_debt_whose_files_are_restored_is_closed(agent):
    agent.edit("a.go", "one", "two")
    agent.bash("git checkout a.go")
    assert not is_paused(agent)


def test_ask_is_every_time(box, agent):
    box.remember("lint", check=lint_first(enforce="ask"))
    agent.edit("a.go", "one", "two")
    assert [agent.intend("git push").decision for _ in range(3)] == ["ask"] * 3


def test_a_turn_is_continued_twice_at_most_and_then_the_person_is_told(box, agent):
    box.remember("lint", check=lint_first(before=None))
    heard = []
    for number in range(3):
        agent.write("a.go", str(number))
        assert box.agent(subagent="helper").stop().silent
        heard.append(agent.stop())
    assert [each.places for each in heard] == [["a.go"], ["a.go"], []]
    assert "left undone: Lint first." in heard[-1].person
    assert agent.stop().silent


@pytest.mark.parametrize(
    ("script", "settles"),
    [
        ("echo x > db/new.sql", True),
        ("echo x >> db/old.sql; git commit -qam Mine", True),
        ("git merge -q other", False),
        ("git commit -q --allow-empty -m Mine; git merge -q other", False),
        ("git merge -q --no-commit --no-ff other", False),
    ],
)
def test_a_counterpart_counts_unless_a_merge_brought_it(box, agent, script, settles):
    box.remember("lint", check=lint_first(before=None, unless_ran=None, unless_changed=["db/**"]))
    box.commit({"db/old.sql": ""})
    box.sh(
        "git checkout -qb other; touch db/theirs.sql; git add -A; git commit -qm Theirs; git checkout -q main"
    )
    agent.start()
    box.sh(script)
    agent.edit("a.go", "one", "two")
    assert agent.stop().silent == settles


@pytest.mark.parametrize(
    ("targets", "paused"), [("lint ship", False), ("ship lint", True), ("fmt ship", True)]
)
def test_the_order_of_makes_targets_decides(box, agent, targets, paused):
    box.remember("lint", triggers=[], check=lint_first(before=["make ship"]))
    agent.edit("a.go", "one", "two")
    assert is_paused(agent, f"make {targets}") == paused


@pytest.mark.parametrize(("status", "settles"), [("completed", True), ("failed", False), ("killed", False)])
def test_a_background_run_settles_only_if_it_succeeds(agent, status, settles):
    agent.edit("a.go", "one", "two")
    agent.pretend("make lint", tool_response={"backgroundTaskId": "b1"})
    agent.prompt(f"<task-notification><task-id>b1</task-id><status>{status}</status>")
    assert is_paused(agent) != settles


@pytest.mark.parametrize(("path", "owes"), [("a.go", True), ("b.go", False)], ids=["covered", "excepted"])
class TestNotPaths:
    def test_an_edit_before_the_push(self, box, agent, path, owes):
        box.remember("lint", check=lint_first(not_paths=["b.go"]))
        agent.edit(path, "one", "two")
        assert is_paused(agent) == owes

    def test_the_end_of_a_turn(self, box, agent, path, owes):
        box.remember("lint", check=lint_first(not_paths=["b.go"], before=None))
        agent.edit(path, "one", "two")
        assert agent.stop().places == [path] * owes

    def test_a_change_on_the_line_of_the_push(self, box, agent, path, owes):
        box.remember("lint", check=lint_first(not_paths=["b.go"]))
        assert is_paused(agent, f"echo x >> {path} && git push") == owes

    def test_a_move_out_of_an_excepted_file(self, box, agent, path, owes):
        box.remember("lint", check=lint_first(not_paths=["b.go", "old/b.go"]))
        agent.bash(f"mkdir old && mv b.go old/{path}")
        assert ("You changed old/a.go. That" in (heard := agent.intend("git push")).text) == owes
        assert heard.silent != owes

    def test_an_exception_that_comes_after_the_edit(self, box, agent, path, owes):
        agent.edit(path, "one", "two")
        box.remember("lint", check=lint_first(not_paths=["b.go"]))
        agent.prompt()
        assert is_paused(agent) == owes

    def test_the_gate(self, box, path, owes):
        check = lint_first(not_paths=["b.go"], before=None, unless_ran=None, unless_changed=["db/**"])
        box.remember("lint", check=check)
        box.commit()
        box.write(path, "two\n")
        assert [each["path"] for each in box.json("check", code=int(owes))["violations"]] == [path] * owes
