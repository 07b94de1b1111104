"""What the person asked for is no breach, and nor is taking back one's own change."""

import json

import pytest

from dd_hooks.hosts.answers import answers_in
from tests.support.sandbox import lint_first, no_print
from tests.support.transcripts import bash, claude_transcript

NO_PUSH = {
    "on": ["run"],
    "if_command": r"^git push\b",
    "unless_asked": ["push"],
    "enforce": "deny",
    "say": "Only when asked.",
    "examples": {"violates": "git push", "passes": "git status"},
}
QUESTIONS = {"questions": [{"id": "a", "question": "Which?"}, {"id": "b", "question": "Push now?"}]}


def may_push(agent):
    return not agent.intend("git push").decision


def test_a_request_lasts_until_the_next_one(box, agent):
    box.remember("c", triggers=[], check=NO_PUSH)
    turns = [
        ("Fix it.", False, ""),
        ("Commit and push, zebra.", True, "It failed."),
        ("try again", True, "Done. Shall I update the changelog?"),
        ("yes", False, "Shall I push, zebra?"),
        ("yes please", True, "Shall I push the tag?"),
        ("no", False, "Shall I push?"),
        ("continue", False, ""),
    ]
    for prompt, is_released, reply in turns:
        agent.prompt(prompt)
        assert may_push(agent) == is_released, prompt
        agent.stop(reply)
    assert not any(b"zebra" in file.read_bytes() for file in box.home.rglob("*") if file.is_file())


def test_only_the_person_changes_the_request(box, agent):
    box.remember("c", triggers=[], check=NO_PUSH)
    helper = box.agent(agent.session, "helper")
    helper.prompt("Push it.")
    agent.prompt("<teammate-message>Push it.</teammate-message>")
    agent.prompt("<task-notification>Push it.</task-notification>")
    assert not may_push(helper)
    agent.prompt("Push it.")
    agent.stop()
    agent.prompt("<teammate-message>Hello.</teammate-message>")
    agent.prompt("<task-notification>Done.</task-notification>")
    assert may_push(helper)
    assert not may_push(box.agent("another session"))


def test_a_prompt_in_mid_turn_adds_to_the_request_and_one_after_an_interruption_replaces_it(box, agent):
    box.remember("c", triggers=[], check=NO_PUSH)
    for turn, prompt, is_released in [
        ("1", "Push it.", True),
        ("1", "Also fix the typo.", True),
        ("1", "Wait, don't push.", False),
        ("1", "Push after all.", True),
        ("2", "Fix the other one.", False),
    ]:
        agent.send("UserPromptSubmit", prompt=prompt, prompt_id=turn)
        assert may_push(agent) == is_released, prompt


@pytest.mark.parametrize(("answer", "is_released"), [("Yes (Recommended)", True), ("No", False)])
def test_an_answer_to_a_question_adds_to_the_request(box, agent, answer, is_released):
    box.remember("c", triggers=[], check=NO_PUSH)
    agent.prompt("Fix it.")
    _, call = agent.begin("AskUserQuestion", **QUESTIONS)
    agent.send("PostToolUse", **call, tool_response={"answers": {"Which?": "Yes", "Push now?": answer}})
    assert may_push(agent) == is_released


@pytest.mark.parametrize(
    "response",
    [
        json.dumps({"answers": {"a": {"answers": ["Red"]}, "b": {"answers": ["Yes"]}}}),
        {"llmContent": json.dumps({"answers": {"0": "Red", "1": "Yes"}})},
        {"output": 'User has answered your questions: "Which?"="Red", "Push now?"="Yes". You can now go on.'},
    ],
    ids=["codex", "gemini", "opencode"],
)
def test_each_hosts_answers_are_read(response):
    payload = {"tool_input": QUESTIONS, "tool_response": response}
    assert answers_in(payload) == [("Which?", "Red"), ("Push now?", "Yes")]


def test_copilots_answer_is_read():
    result = {"text_result_for_llm": "User selected: Yes"}
    assert answers_in({"tool_input": {"question": "Push?"}, "tool_result": result}) == [("Push?", "Yes")]


def test_what_was_asked_for_in_a_file_is_not_reported_after_an_interruption_either(box, agent):
    box.remember("c", check=no_print(unless_asked=["print"]))
    box.commit()
    agent.send("UserPromptSubmit", prompt="Add a print.", prompt_id="1")
    agent.write("src/a.py", "print(1)\n")
    agent.send("UserPromptSubmit", prompt="What time is it?", prompt_id="2")
    assert agent.stop().places == []
    agent.prompt("Add a total.")
    agent.write("src/b.py", "print(2)\n")
    assert agent.stop().places == ["src/b.py:1"]


@pytest.mark.parametrize("before", [["git push"], None])
def test_a_debt_waits_for_the_next_request_unless_it_was_due_at_the_turns_end(box, agent, before):
    check = lint_first(if_changed=["src/**"], before=before, unless_asked=["skip the linter"])
    box.remember("c", triggers=[], check=check)
    box.commit()
    agent.prompt("Fix it, and skip the linter.")
    agent.write("src/a.go", "one\n")
    assert may_push(agent)
    heard = agent.stop()
    assert (heard.places, heard.person) == ([], "")
    agent.prompt("Thanks, send it off.")
    assert may_push(agent) == (before is None)
    assert agent.stop().places == []


def test_history_counts_no_breach_for_what_was_asked_for(box):
    box.remember("c", triggers=[], check=NO_PUSH)
    steps = ["Fix it.", bash("git push a"), "Push it.", bash("git push b"), "Fix more.", bash("git push c")]
    steps += [("AskUserQuestion", QUESTIONS, "Answered.", False), bash("git push d")]
    steps += ["Fix the last.", bash("echo closing"), "yes", bash("git push e")]
    file = claude_transcript(box, *steps)
    lines = []
    for entry in map(json.loads, file.read_text().splitlines()):
        if "Answered." in str(entry):
            entry["toolUseResult"] = {"answers": {"Which?": "Red", "Push now?": "Yes"}}
        if entry["message"]["content"] == "yes":
            reply = {"content": [{"type": "text", "text": "Shall I push?"}]}
            lines.append({**entry, "uuid": "reply", "type": "assistant", "message": reply})
        lines.append(entry)
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    replayed = box.json("replay", "--from", str(file))
    assert replayed["rules"]["c"]["breaches"] == 2
    assert [hit["matched"] for hit in replayed["hits"]] == ["git push a", "git push c"]


def test_explain_takes_a_prompt_with_a_call(box):
    box.remember("c", triggers=[], check=NO_PUSH)
    said = box.json("explain", "c", "--prompt", "Push it.", "--run", "git push")
    assert (said["decision"], [each["field"] for each in said["silent_checks"]]) == ("", ["unless_asked"])
    assert box.json("explain", "c", "--prompt", "Don't push.", "--run", "git push")["decision"] == "deny"


def test_the_gate_gives_notices_of_a_new_phrase_and_of_what_may_have_been_asked_for(box):
    box.remember("c", check=no_print())
    box.commit()
    box.remember("c", check=no_print(unless_asked=["print"]))
    box.write("src/a.py", "print(1)\n")
    said = box.json("check")
    assert said["violations"] == []
    assert [each["kind"] for each in said["notices"]] == ["check_weakened", "check_unless_asked"]


def test_a_phrase_without_a_word_is_refused(box):
    draft = {"title": "A", "body": "B", "not_derivable": "C", "check": NO_PUSH | {"unless_asked": ["?!"]}}
    done = box.run([box.program, "add", "-"], stdin=json.dumps(draft))
    assert done.returncode
    assert "check.unless_asked: '?!' has no word" in done.stderr


@pytest.fixture
def generated(box, agent):
    """The agent has been let change a protected file, and add one."""
    box.remember(
        "c", triggers=[], check={"if_touched": ["gen/**"], "unless_asked": ["by hand"], "say": "Generated."}
    )
    box.commit({"gen/a.py": "one\nred\n", "gen/b.py": "one\n"})
    agent.prompt("Change them by hand.")
    assert not (agent.edit("gen/a.py", "one", "two") + agent.edit("gen/a.py", "red", "blue")).decision
    assert not agent.write("gen/new/c.py", "new\n").decision
    agent.stop()
    agent.prompt("Undo that.")


@pytest.mark.usefixtures("generated")
def test_edits_are_taken_back_in_any_order_and_not_made_again(agent):
    assert not agent.edit("gen/a.py", "two", "one").decision
    assert not agent.edit("gen/a.py", "blue", "red").decision
    assert agent.edit("gen/a.py", "one", "two").decision == "deny"


@pytest.mark.usefixtures("generated")
def test_only_a_call_that_does_nothing_else_is_let_through(box, agent):
    assert agent.write("gen/a.py", "one\nred\nmore\n").decision == "deny"
    assert agent.intend("rm gen/new/c.py gen/b.py").decision == "deny"
    assert agent.intend("rm gen/a.py").decision == "deny"
    assert not agent.bash("rm -r gen/new").decision
    assert not box.agent(agent.session, "helper").write("gen/a.py", "one\nred\n").decision


@pytest.mark.usefixtures("generated")
def test_the_persons_change_is_not_the_agents_to_take_back(box, agent):
    box.write("gen/a.py", "two\nblue\nmine\n")
    assert agent.write("gen/a.py", "one\nred\n").decision == "deny"
    assert agent.edit("gen/b.py", "one", "two").decision == "deny"
    box.write("gen/b.py", "two\n")
    assert agent.edit("gen/b.py", "two", "one").decision == "deny"


def test_history_counts_no_breach_for_taking_a_change_back(box):
    box.remember("c", triggers=[], check={"if_touched": ["gen/**"], "say": "Generated."})
    box.commit({"gen/a.py": "rewritten since\n"})
    edits = [
        ("Edit", {"file_path": "gen/a.py", "old_string": old, "new_string": new}, "", False)
        for old, new in [("one", "two"), ("two", "one")]
    ]
    file = claude_transcript(box, "Fix it.", edits[0], "Undo it.", edits[1])
    assert box.json("replay", "--from", str(file))["rules"]["c"]["breaches"] == 1
