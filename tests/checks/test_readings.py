"""How a written check is read."""

from tests.support.sandbox import no_force, no_print


def test_a_check_may_have_every_key_of_schema_8(box, agent):
    examples = {"violates": "git push --force 'print(1)'", "passes": "git push"}
    both = no_force() | no_print(on=["write", "run"], unless_content="legacy", when="edit", examples=examples)
    box.remember("m", check=both)
    assert agent.write("src/a.py", "print(1)\n").places == ["src/a.py:1"]
    assert agent.pretend("git push --force").places == ["git push --force"]


def test_examples_can_keep_the_order_of_options_and_still_see_through_a_wrapper(box):
    examples = {"violates": "git stash drop", "passes": "git -C scratch stash drop"}
    box.remember("m", check=no_force(if_command="^git stash drop", examples=examples))
    assert box.agent("wrapped").pretend("nice git stash drop").places == ["nice git stash drop"]
    assert box.agent("reordered").pretend("git -C scratch stash drop").silent


def test_examples_that_fail_for_want_of_a_grammar_ask_for_a_language(box):
    check = no_print(skip=["comments"], examples={"violates": "print(1)", "passes": "# print(1)"})
    box.remember("m", check=check)
    box.commit()
    assert "set `language`" in box.cli("check", code=2)
