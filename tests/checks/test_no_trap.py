"""A debt under `deny` that nothing settles is put to the person."""

import json
import shlex

import pytest

from tests.support.sandbox import between, lint_first, memory

THEN_ASKED = ["deny", "deny", "deny", "ask", "ask"]
DEBTS = {
    "command": {},
    "skill": {"unless_ran": [{"skill": "review"}]},
    "agent": {"unless_ran": [{"agent": "reviewer"}]},
    "tool": {"unless_ran": [{"tool": "mcp__ci__run"}]},
    "read": {"unless_ran": [{"read": "GUIDE.md"}]},
    "counterpart": {"unless_ran": None, "unless_changed": ["CHANGES.md"]},
    "prerequisite": {"if_changed": None},
    "deed": {"if_changed": None, "if_ran": ["make gen"]},
}


def owe(box, agent, **fields):
    box.remember("c", check=lint_first(enforce="deny", **fields))
    box.commit({"a.go": "one\n", "GUIDE.md": "Read me.\n"})
    agent.start()
    agent.write("a.go", "two\n")
    agent.pretend("make gen")


def pushes(agent, times):
    return [agent.intend("git push").decision for _ in range(times)]


def release(box, told):
    for file in between(told, "copy ", " into .dd/memories/"):
        box.sh(f"cp {file} .dd/memories/")
    program, *arguments = shlex.split(between(told, "run `", "`")[0])
    assert program == "dd-hooks"
    box.cli(*arguments)


@pytest.mark.parametrize("kind", DEBTS)
def test_the_person_is_asked_and_what_they_are_told_releases_it(box, agent, kind):
    owe(box, agent, **DEBTS[kind])
    heard = [agent.intend("git push") for _ in range(5)]
    assert [each.decision for each in heard] == THEN_ASKED
    assert [bool(each.person) for each in heard] == [False, False, False, True, False]
    release(box, heard[3].person)
    assert pushes(agent, 1) == [""]


@pytest.mark.parametrize("store", ["vendor/team", "packages/api/.dd/memories"])
def test_a_memory_of_another_store_is_released_too(box, agent, store):
    check = lint_first(enforce="deny")
    box.write(f"{store}/c.json", json.dumps(memory("c", check=check)))
    box.configure(**({"include": [store]} if store == "vendor/team" else {"packages": ["packages/*"]}))
    box.commit({"packages/api/a.go": "one\n"})
    agent.write("packages/api/a.go", "two\n")
    assert pushes(agent, 3) == ["deny"] * 3
    release(box, agent.intend("git push").person)
    assert pushes(agent, 1) == [""]


def test_a_personal_memory_is_released_too(box, agent):
    flags = "--personal --title Lint --body First --unless-ran lint --enforce deny --not-derivable Unwritten"
    box.cli("add", *flags.split(), "--before", "git push")
    assert pushes(agent, 3) == ["deny"] * 3
    release(box, agent.intend("git push").person)
    assert pushes(agent, 1) == [""]


@pytest.mark.parametrize("kind", ["command", "deed"])
def test_more_work_and_more_turns_are_the_same_debt(box, agent, kind):
    owe(box, agent, **DEBTS[kind])
    decisions = []
    for number in range(5):
        decisions += pushes(agent, 1)
        agent.stop()
        agent.prompt()
        agent.write("a.go", f"version {number}\n")
        agent.pretend("make gen")
    assert decisions == THEN_ASKED


@pytest.mark.parametrize("kind", ["command", "prerequisite"])
def test_a_failed_run_keeps_the_refusal_and_the_person_learns_the_way_out(box, agent, kind):
    owe(box, agent, **DEBTS[kind])
    pushes(agent, 3)
    agent.pretend("make lint", failed=True)
    heard = [agent.intend("git push") for _ in range(5)]
    assert [each.decision for each in heard] == ["deny"] * 5
    release(box, heard[3].person)
    assert pushes(agent, 1) == [""]


def test_an_attempt_that_never_ends_starts_the_count_again(box, agent):
    owe(box, agent)
    pushes(agent, 3)
    agent.intend("make lint")
    assert pushes(agent, 5) == THEN_ASKED


@pytest.mark.parametrize("closing", ["run", "put back"])
def test_the_next_debt_has_its_own_count(box, agent, closing):
    owe(box, agent)
    pushes(agent, 4)
    if closing == "run":
        agent.pretend("make lint")
    else:
        agent.write("a.go", "one\n")
    assert pushes(agent, 1) == [""]
    agent.write("a.go", "three\n")
    assert pushes(agent, 5) == THEN_ASKED


def test_a_waiver_does_not_get_round_the_question(box, agent):
    owe(box, agent)
    pushes(agent, 3)
    agent.write("a.go", "two // dd-allow sample/c\n")
    assert pushes(agent, 1) == ["ask"]


def test_a_host_that_cannot_ask_refuses_until_the_person_releases_it(box, agent):
    owe(box, agent)

    def push(number):
        call = {"tool_name": "Bash", "tool_input": {"command": "git push"}, "tool_use_id": str(number)}
        payload = json.dumps(agent.payload("PreToolUse", **call))
        return json.loads(box.cli("hook", "--host", "codex", stdin=payload) or "{}")

    answers = [push(number) for number in range(5)]
    assert {each["hookSpecificOutput"]["permissionDecision"] for each in answers} == {"deny"}
    release(box, answers[3]["systemMessage"])
    assert push(5) == {}
