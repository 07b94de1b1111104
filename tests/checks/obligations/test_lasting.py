"""A debt belongs to the work: it reaches later sessions, the person and a new worktree."""

import time

import pytest

from tests.checks.obligations.pushing import is_paused, next_turn
from tests.support.sandbox import lint_first


def session(box, name, cwd="."):
    agent = box.agent(name, cwd=cwd)
    agent.start()
    agent.prompt()
    return agent


@pytest.fixture
def first(box):
    box.sh("git init -q --bare ../origin && git remote add origin ../origin && git push -qu origin main")
    agent = session(box, "first")
    agent.write("a.go", "two\n")
    return agent


@pytest.mark.parametrize("level", [None, "ask", "deny"])
def test_a_later_session_is_paused_once_and_told_where_the_debt_comes_from(box, first, level):
    box.remember("lint", triggers=[], check=lint_first(enforce=level))
    first.stop()
    later = session(box, "later")
    heard = later.intend("git push")
    assert heard.decision == "deny"
    assert "An earlier session in this worktree changed a.go." in heard.text
    assert later.pretend("git push").decision == ""
    assert not is_paused(session(box, "third"))


def test_a_session_that_adds_work_of_its_own_is_refused(box, first):
    box.remember("lint", triggers=[], check=lint_first(enforce="deny"))
    first.send("SessionEnd", reason="other")
    later = session(box, "later")
    later.write("b.go", "two\n")
    assert "An earlier session in this worktree left a.go." in later.intend("git push").text
    assert is_paused(later)


@pytest.mark.parametrize(
    ("script", "is_owed"),
    [
        ("git commit -qam x", True),
        ("echo more >> a.go", True),
        ("git commit -qam x && git push -q", False),
        ("git checkout -q a.go", False),
    ],
)
def test_what_the_person_does_in_between(box, first, script, is_owed):
    first.stop()
    box.sh(script)
    assert is_paused(session(box, "later")) == is_owed


def test_the_persons_commit_ends_a_debt_that_waited_for_a_commit(box, first):
    box.remember("lint", triggers=[], check=lint_first(before=["git commit"]))
    first.stop()
    box.sh("git commit -qam x")
    assert not is_paused(session(box, "later"), "git commit --amend -am y")


def test_a_debt_ends_after_a_week(box, first, monkeypatch):
    first.stop()
    later = time.time_ns() + 8 * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    assert not is_paused(session(box, "later"))


def test_a_run_in_either_session_settles_it_for_both(box, first):
    first.stop()
    second, third = session(box, "second"), session(box, "third")
    second.pretend("make lint")
    assert not is_paused(third)
    assert not is_paused(first)


def test_a_later_session_that_puts_the_change_back_owes_nothing(box, first):
    first.stop()
    later = session(box, "later")
    later.write("a.go", "one\n")
    assert not is_paused(later)


def test_a_session_that_was_running_already_owes_nothing(box):
    other, first = session(box, "other"), session(box, "first")
    first.write("a.go", "two\n")
    first.stop()
    next_turn(other)
    assert not is_paused(other)
    assert is_paused(first)


def test_the_person_hears_once_of_each_debt(first):
    assert first.stop().person == (
        "dd-hooks: left undone: Lint first. The change to a.go calls for running `make lint`."
    )
    first.write("a.go", "three\n")
    first.write("b.go", "three\n")
    assert first.stop().silent
    first.pretend("make lint")
    first.write("a.go", "four\n")
    assert "left undone" in first.stop().person


def test_check_gives_a_notice_for_staged_work_that_is_owed_for(box, first):
    first.stop()
    assert box.cli("check", "--staged") == ""
    box.sh("git add a.go")
    assert box.cli("check", "--staged") == (
        "notice: a.go:1: An agent left this undone: Lint first. "
        "The change to a.go calls for running `make lint`.\n"
    )
    first.pretend("make lint")
    assert box.cli("check", "--staged") == ""


@pytest.mark.parametrize(
    ("lines", "is_owed"),
    [
        (["git worktree add -b next ../next"], True),
        (["git worktree add -b next ../next", "true install"], True),
        (["git worktree add -b next ../next", "cd ../next && true install"], False),
        (["git worktree add -b next ../next && cd ../next && true install"], False),
    ],
)
def test_a_debt_that_adding_a_worktree_opens_is_owed_there(box, agent, lines, is_owed):
    check = lint_first(if_changed=None, if_ran=["git worktree add"], unless_ran=["true install"])
    box.remember("lint", triggers=[], check=check)
    box.commit()
    for line in lines:
        agent.bash(line)
    assert not is_paused(agent)
    assert is_paused(agent, "cd ../next && git push") == is_owed
