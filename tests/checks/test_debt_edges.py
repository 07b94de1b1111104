"""What settles a debt, where the simple cases cannot tell."""

import pytest

from tests.support.sandbox import lint_first

MIGRATE = lint_first(before=None, unless_ran=None, unless_changed=["db/**"])


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("make lint && echo x >> a.go && make lint && git push", ""),
        ("make lint && make lint && echo x >> a.go && make lint && git push", ""),
        ("make lint && make lint && echo x >> a.go && git push", "deny"),
    ],
)
def test_the_last_run_on_a_line_decides(box, agent, command, decision):
    box.remember("lint", check=lint_first())
    box.commit({"a.go": "one\n"})
    assert agent.intend(command).decision == decision


def test_a_counterpart_that_git_ignores_settles_until_it_is_put_back(box, agent):
    box.remember("migrate", check=MIGRATE)
    box.commit({"a.go": "one\n", ".gitignore": "db/\n", "db/schema.sql": "old\n"})
    agent.start()
    agent.edit("a.go", "one", "two")
    agent.edit("db/schema.sql", "old", "new")
    assert agent.stop().silent
    agent.prompt()
    agent.edit("db/schema.sql", "new", "old")
    assert agent.stop().places == ["a.go"]


def test_when_git_fails_the_person_hears_and_the_agents_own_change_still_settles(box, agent):
    box.remember("migrate", check=MIGRATE)
    box.commit({"a.go": "one\n"})
    box.write(".git/config", "[broken\n")
    assert "only the agent's own changes settle an obligation" in agent.start().person
    agent.edit("a.go", "one", "two")
    agent.write("db/new.sql", "new\n")
    assert agent.stop().places == []


def test_the_gate_points_at_the_first_change_in_the_first_file_that_owes(box):
    box.remember("migrate", check=MIGRATE)
    box.commit({"a.go": "one\ntwo\nthree\n", "b.go": "one\n"})
    box.write("a.go", "one\n2\nthree\n")
    box.write("b.go", "1\n")
    violations = box.json("check", code=1)["violations"]
    assert [(each["path"], each["line"]) for each in violations] == [("a.go", 2)]


@pytest.mark.parametrize("command", ["make lint & wait", "sleep 1 & make lint"])
def test_a_run_that_ends_with_its_line_settles_beside_an_ampersand(box, agent, command):
    box.remember("lint", check=lint_first())
    box.commit({"a.go": "one\n"})
    agent.edit("a.go", "one", "two")
    agent.pretend(command)
    assert agent.intend("git push").silent


def test_each_of_two_debts_is_told_in_its_own_time(box, agent):
    box.remember("lint", check=lint_first(if_changed=["a.go"]))
    box.remember("migrate", check=MIGRATE | {"if_changed": ["b.go"]})
    box.remember("vet", check=lint_first(if_changed=["c.go"]))
    box.commit()
    for path in ("a.go", "b.go", "c.go"):
        agent.write(path, "one\n")
    assert agent.stop().places == ["b.go"]
    assert agent.stop().places == []


@pytest.mark.parametrize(
    ("change", "kinds"),
    [
        ({"before": ["git push", "make deploy"]}, []),
        ({"unless_ran": ["make lint", "make fmt"]}, ["check_weakened"]),
    ],
)
def test_a_further_command_weakens_an_obligation_only_if_it_settles(box, change, kinds):
    box.remember("lint", check=lint_first())
    box.commit()
    box.remember("lint", check=lint_first(**change))
    assert [each["kind"] for each in box.json("check")["notices"]] == kinds


@pytest.mark.parametrize(
    ("runner", "verdict"),
    [
        ("bun run", 'error: script "{}" exited with code 1'),
        ("make", "make: *** [Makefile:4: {}] Error 1"),
        ("mise run", "[{}] ERROR task failed"),
        ("just", "error: Recipe `{}` failed on line 2 with exit code 1"),
    ],
)
@pytest.mark.parametrize(("failing", "decision"), [("lint", ""), ("test", "deny")])
def test_the_failure_of_a_later_task_shows_that_the_run_passed(
    box, agent, runner, verdict, failing, decision
):
    box.remember("tests", check=lint_first(unless_ran=[f"{runner} test"]))
    box.commit({"a.go": "one\n"})
    agent.edit("a.go", "one", "two")
    printed = f"Exit code 1\nFound 1 error.\n{verdict.format(failing)}"
    agent.pretend(f"{runner} test && {runner} lint", failed=True, error=printed)
    assert agent.intend("git push").decision == decision


@pytest.mark.parametrize(("failing", "decision"), [(["lint"], ""), (["test", "lint"], "deny")])
def test_a_runner_that_names_only_another_task_does_not_fail_a_piped_run(box, agent, failing, decision):
    box.remember("tests", check=lint_first(unless_ran=["make test"]))
    box.commit({"a.go": "one\n"})
    agent.edit("a.go", "one", "two")
    printed = "\n".join(f"make: *** [{task}] Error 1" for task in failing)
    agent.pretend("make test 2>&1 | tail && make lint 2>&1 | tail", tool_response={"stdout": printed})
    assert agent.intend("git push").decision == decision
