"""Reports, their cap, and the guard."""

import pytest

from tests.support.sandbox import no_force, no_print, on


@pytest.fixture
def checked(box):
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "one\ntwo\nprint(1)\nthree\nfour\n"})


def test_a_report_comes_at_the_end_with_its_memory_and_the_rest_goes_to_the_person(checked, agent):
    assert agent.edit("src/a.py", "one", "print(0)").silent
    report = agent.stop()
    assert (report.places, report.memories) == (["src/a.py:1"], ["logging"])
    assert "final answer again" in report.text
    last = agent.stop()
    assert (last.text, last.person) == ("", "dd-hooks: left unfixed: src/a.py:1: Use the logger.")
    assert (agent.prompt() + agent.stop()).silent


@pytest.mark.parametrize(
    ("after", "lines"),
    [
        ("print(1)\none\ntwo\nprint(1)\nthree\n", [1]),
        ("one\ntwo\nprint(1)\nthree\nprint(1)\n", [5]),
        ("print(2)\none\ntwo\nprint(3)\nthree\n", [1]),
        ("if x:\r\n    print( 1 )\r\none\r\n", []),
        ("print(1)\nprint(2)\nprint(3)\n", [2, 3]),
        ("\0print(2)\nprint(3)\n", []),
    ],
)
def test_only_what_was_introduced_is_reported_at_its_own_line(checked, agent, after, lines):
    agent.write("src/a.py", after)
    assert agent.stop().places == [f"src/a.py:{line}" for line in lines]


def test_taking_a_violation_out_and_putting_it_back_is_a_move(checked, agent):
    agent.edit("src/a.py", "print(1)\n", "")
    agent.edit("src/a.py", "four", "print(1)")
    assert agent.stop().silent


def test_removing_what_excuses_a_match_introduces_it(box, agent):
    examples = {"violates": "open()", "passes": ["open(); close()", "pass"]}
    box.remember(
        "m", check=no_print(if_content=r"open\(", unless_content="close", examples=examples, when="edit")
    )
    box.commit({"src/a.py": "open()\nclose()\n"})
    assert agent.edit("src/a.py", "close()", "").places == ["src/a.py:1"]
    assert agent.stop().text == ""


def test_stop_cannot_loop_and_compaction_keeps_the_baseline(checked, agent):
    for word, places in (("one", ["src/a.py:1"]), ("two", ["src/a.py:2"])):
        agent.edit("src/a.py", word, f"print({word})")
        assert agent.stop().places == places
    agent.edit("src/a.py", "three", "print(three)")
    third = agent.stop()
    assert third.text == ""
    assert "heard of this file twice: src/a.py:4" in third.person
    agent.edit("src/a.py", "four", "print(four)")
    agent.start("compact")
    assert agent.stop().places == ["src/a.py:5"]


def test_many_violations_still_fit(box, agent):
    box.remember("logging", check=no_print())
    agent.write("src/a.py", "print(1)\n" * 5000)
    text = agent.stop().text
    assert len(text) <= 10_000
    assert "Also at lines 2, 3, 4" in text


def test_the_stop_that_follows_compaction_is_ignored(checked, box):
    helper = box.agent(subagent="helper")
    helper.edit("src/a.py", "one", "print(0)")
    assert helper.send("SubagentStop", agent_type="").silent
    assert helper.stop().places == ["src/a.py:1"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"examples": {"violates": "log(1)", "passes": "x"}}, "check.examples.violates: 'log(1)' passes"),
        ({"if_content": "(?P<a>x)"}, "check.if_content: is not a JavaScript regular expression"),
        ({"examples": None}, "check.examples: is missing"),
    ],
)
def test_a_faulty_check_is_left_out_and_its_memory_still_arrives(box, agent, fault, cause):
    box.remember("m", on("write", "src/**"), check=no_print(**fault))
    heard = agent.write("src/a.py", "print(1)") + agent.stop()
    assert (heard.memories, heard.places) == (["m"], [])
    assert cause in heard.person


def test_a_runaway_pattern_is_no_pass_and_holds_up_no_other_check(box, agent):
    box.remember("slow", check=no_print(if_content="^(a|aa)+$", examples={"violates": "a", "passes": "b"}))
    box.remember("logging", check=no_print())
    agent.write("src/a.py", "a" * 90 + "!print(1)")
    heard = agent.stop()
    assert heard.memories == ["logging"]
    assert '"About slow" (slow) was not applied to src/a.py' in heard.person


def test_a_command_is_reported_twice_at_most(box, agent):
    box.remember("lease", check=no_force())
    assert [agent.intend("git push --force").places for _ in range(3)] == [["git push --force"]] * 2 + [[]]
    assert agent.intend("git push origin --force").places == ["git push origin --force"]


def test_the_guard_pauses_once_and_the_retry_is_silent(box, agent):
    box.configure(guard="checks")
    box.remember("lease", check=no_force())
    box.remember("logging", check=no_print(when="edit"))
    box.commit({"src/a.py": "pass\n"})
    for call in (
        lambda: agent.intend("git push --force"),
        lambda: agent.edit("src/a.py", "pass", "print(1)"),
        lambda: agent.bash("cat > src/b.py <<'E'\nprint(2)\nE"),
    ):
        paused = call()
        assert (paused.decision, len(paused.places)) == ("deny", 1)
        assert call().silent
    assert agent.stop().text == ""


def test_guard_traps_pauses_a_deed_but_not_a_look(box, agent):
    box.configure(guard="traps")
    box.remember("look", on("read", "a.py"))
    box.remember("deed", on("run", commands=["make"]))
    box.remember("fact", on("run", commands=["cargo"]), kind="fact")
    assert [agent.intend(c).decision for c in ("cat a.py", "cargo b", "make", "make")] == ["", "", "deny", ""]


def test_a_pause_lets_its_retry_through_in_any_turn_but_not_the_same_call_in_a_later_one(box, agent):
    box.configure(guard="checks")
    box.remember("lease", check=no_force())
    decisions = [(agent.prompt() + agent.intend("git push --force")).decision for _ in range(6)]
    assert decisions == ["deny", "", "deny", "", "", ""]


def test_a_pause_says_where_to_read_a_trap_that_does_not_fit_beside_it(box, agent):
    box.configure(guard="traps", delivery_limit=1000)
    box.remember("m", on("run", commands=["make"]), body="Body<m>" + "x" * 830)
    assert "dd-hooks show m" in agent.intend("make").text
    assert agent.intend("make").memories == ["m"]


@pytest.mark.parametrize(("event", "expected"), [("edit", ["src/new.py:1"]), ("write", [])])
def test_a_file_check_sees_only_the_events_in_its_on(box, agent, event, expected):
    box.remember("logging", check=no_print(on=[event]))
    box.write("src/new.py", "pass\n")
    agent.edit("src/new.py", "pass", "print(1)")
    assert agent.stop().places == expected


def test_what_was_told_in_one_turn_is_told_again_when_it_is_introduced_in_the_next(box, agent):
    box.remember("logging", check=no_print())
    agent.write("src/b.py", "print(1)\n")
    assert agent.stop().places == ["src/b.py:1"]
    agent.stop()
    agent.write("src/b.py", "print(1)\nprint(1)\n")
    assert len(agent.stop().places) == 1


def test_a_violation_that_was_taken_out_is_still_old_after_the_person_edits(box, agent):
    box.remember("logging", check=no_print())
    box.write("src/a.py", "print(1)\na\nb\n")
    agent.edit("src/a.py", "print(1)\n", "")
    box.write("src/a.py", "a\nb\nc\n")
    agent.edit("src/a.py", "b", "print(1)")
    assert agent.stop().silent


def test_a_match_that_starts_on_blank_lines_is_reported_where_its_text_is(box, agent):
    box.remember("logging", check=no_print(if_content=r"(?m)^\s*print"))
    agent.write("src/a.py", "a\n\n\nprint(1)\n")
    assert agent.stop().places == ["src/a.py:4"]


def test_too_many_matches_are_no_pass(box, agent):
    box.remember("logging", check=no_print())
    agent.write("src/a.py", "print(" * 50_001)
    # A slow processor reaches the limit of time before that of matches.
    assert "was not applied to src/a.py: its pattern" in agent.stop().person


def test_a_pipeline_is_not_reported_beside_its_part(box, agent):
    box.remember("lease", check=no_force())
    assert agent.intend("git push --force | tail").places == ["git push --force"]


def test_an_append_that_spells_out_its_text_is_paused(box, agent):
    box.configure(guard="checks")
    box.remember("logging", check=no_print(when="edit"))
    box.write("src/a.py", "a\n")
    heard = agent.intend("echo 'print(1)' >> src/a.py")
    assert (heard.decision, heard.places) == ("deny", ["src/a.py:2"])


def test_a_check_that_keeps_timing_out_is_given_up_for_the_event(box, agent):
    box.remember("slow", check=no_print(if_content="(a|aa)+b$", examples={"violates": "ab", "passes": "a"}))
    box.write("make.sh", f"mkdir src; for n in 1 2 3 4 5; do echo {'a' * 100}bc > src/$n; done")
    agent.bash("sh make.sh")
    assert agent.stop().person.count("its pattern took") == 3
