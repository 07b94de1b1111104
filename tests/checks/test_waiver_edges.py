"""Which waivers are new, and what they excuse."""

import pytest

from tests.support.sandbox import no_print

WAIVER = "  # dd-allow sample/m\n"


def test_a_new_violation_that_comes_with_its_waiver_is_excused(box, agent):
    box.remember("m", check=no_print())
    box.commit({"src/a.py": "x = 1\n"})
    assert "waived" in agent.write("src/a.py", f"x = 1\nprint(1){WAIVER}").person
    assert agent.stop().places == []
    assert box.json("check")["violations"] == []


@pytest.mark.parametrize("enforce", ["report", "pause"])
def test_rewording_a_waived_line_adds_no_waiver(box, agent, enforce):
    box.remember("m", check=no_print(enforce=enforce))
    box.commit({"src/a.py": f"print(1){WAIVER}"})
    assert (agent.edit("src/a.py", "print(1)", "print(2)") + agent.stop()).silent
    assert box.json("check")["notices"] == []
