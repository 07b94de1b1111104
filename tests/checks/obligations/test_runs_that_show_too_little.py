"""A run settles nothing unless it covers the change, and shows that what failed has passed."""

import pytest

from tests.checks.obligations.pushing import RED, is_paused, printing
from tests.support.sandbox import lint_first

GREEN = "ok  \tshop/cart\t0.004s\n"
EMPTY = "ok  \tshop/tax\t0.002s [no tests to run]\n"
TWO_RED = "FAILED tests/a.py::test_sum - no\nFAILED tests/c.py::test_tax - no\n2 failed in 0.1s\n"


@pytest.fixture(autouse=True)
def changed(project, box, agent):
    runners = ["go test", "pytest", "npm test", "make lint"]
    box.remember("lint", triggers=[], check=lint_first(unless_ran=runners))
    box.commit(
        {"package.json": "{}", "api/package.json": "{}", "web/package.json": "{}", "api/a.go": "one\n"}
    )
    agent.edit("api/a.go", "one", "two")


def fail(agent, command, output):
    agent.pretend(command, failed=True, error=f"Exit code 1\n{output}")


@pytest.mark.parametrize(
    ("rerun", "output", "settles"),
    [
        ("go test ./... >/dev/null 2>&1; echo done", "done\n", False),
        ("(go test ./...) >/dev/null 2>&1; echo done", "done\n", False),
        ("go test ./... > log.txt || true", "", False),
        ("go test ./... | wc -l", "7\n", False),
        ("go test ./... | head -1", "=== RUN TestSum\n", False),
        ("go test ./... >/dev/null; echo $?", "1\n", False),
        ("go test ./tax", "ok  \tshop/tax\t0.004s\n", False),
        ("go test -run TestTax ./...", GREEN, False),
        ("go test ./... >/dev/null; echo $?", "0\n", True),
        ("go test ./... >/dev/null && echo done", "done\n", True),
        ("go test ./... | tail -1", GREEN, True),
        ("go test ./... 2>&1 | grep FAIL", "", True),
        ("make lint 2>&1 | tail -20", "", True),
        ("go test -count=1 -coverprofile out/c.txt", GREEN, True),
        ("go test ./cart/...", GREEN, True),
        ("go test ./cart -run 'TestTax|TestSum$'", GREEN, True),
    ],
)
def test_a_failure_stands_until_a_run_shows_otherwise(agent, rerun, output, settles):
    fail(agent, "go test ./...", RED)
    printing(agent, rerun, output)
    assert is_paused(agent) != settles


def test_a_push_waits_behind_a_run_in_another_package(agent):
    assert not is_paused(agent, "cd api && npm test && git push")
    assert "another package" in agent.intend("cd web && npm test && git push").text


def test_a_push_waits_behind_a_run_that_leaves_out_what_failed(agent):
    fail(agent, "pytest", TWO_RED)
    assert not is_paused(agent, "pytest tests && git push")
    assert "has yet to pass: tests/c.py." in agent.intend("pytest tests/a.py && git push").text


def test_the_pause_says_why_a_run_settled_nothing(agent):
    printing(agent, "go test -run Nope", EMPTY)
    assert "ran no tests" in agent.intend("git push").text


def test_an_edit_may_have_mended_it(agent):
    fail(agent, "go test ./...", RED)
    agent.edit("api/a.go", "two", "three")
    printing(agent, "go test ./tax >/dev/null; echo done", "done\n")
    assert not is_paused(agent)


@pytest.mark.parametrize(
    ("first", "second"), [("-q tests/a.py", "tests/c.py"), ("tests/a.py::test_sum", "-k tax")]
)
def test_what_failed_may_pass_a_part_at_a_time(agent, first, second):
    fail(agent, "pytest", TWO_RED)
    printing(agent, f"pytest {first}", "1 passed in 0.1s\n")
    assert is_paused(agent)
    printing(agent, f"pytest {second}", "1 passed in 0.1s\n")
    assert agent.intend("git push origin").silent


@pytest.mark.parametrize(
    ("command", "output", "settles"),
    [
        ("go test -v -run Nope ./...", f"testing: warning: no tests to run\nPASS\n{EMPTY}", False),
        ("pytest -k nope | tail", "3 deselected in 0.01s\n", False),
        ("npm test -- -t nope", "Tests:       7 skipped, 7 total\n", False),
        ("npm test", "Tests:       1 skipped, 6 passed, 7 total\n", True),
        ("go test ./...", GREEN + EMPTY, True),
        ("go test ./... | tail -1", EMPTY, True),
        ("(go vet; go test ./...) | tail -1", EMPTY, True),
        ("make lint && go test -run Nope", EMPTY, True),
        ("cd web && npm test", "", False),
        ("npm test --prefix web/", "", False),
        ("cd web && npm test --workspaces", "", True),
        ("cd web && go test ../...", "", True),
        ("cd api && npm test", "", True),
    ],
)
def test_a_run_must_cover_the_change(agent, command, output, settles):
    printing(agent, command, output)
    assert is_paused(agent) != settles


@pytest.mark.parametrize(
    ("place", "is_read"), [("one/tool-results", True), ("two/tool-results", False), ("link", False)]
)
def test_a_saved_output_is_read_only_in_the_sessions_own_folder(box, agent, place, is_read):
    saved = box.write(f"../projects/{place}/b1.txt", GREEN * 50_000 + RED)
    transcript = box.write("../projects/one.jsonl", "")
    if place == "link":
        link = transcript.parent / "one/tool-results/b1.txt"
        link.parent.mkdir(parents=True)
        link.symlink_to(saved)
        saved = link
    response = {"stdout": GREEN, "persistedOutputPath": str(saved)}
    agent.pretend("go test ./... | cat", tool_response=response, transcript_path=str(transcript))
    assert is_paused(agent) == is_read
