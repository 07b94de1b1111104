"""Where a violation is, and whether it is new."""

import json

import pytest

from tests.support.sandbox import no_print


@pytest.mark.parametrize(("source", "target"), [("src/a.py", "src/z.py"), ("src/z.py", "src/a.py")])
def test_a_line_that_was_moved_does_not_also_excuse_a_later_copy(box, agent, source, target):
    box.remember("m", check=no_print(when="edit"))
    box.commit({source: "x = 1\nprint(1)\n", target: "y = 2\n"})
    assert agent.bash(f"tail -1 {source} >> {target}; echo 'x = 1' > {source}").places == []
    assert agent.write("src/copy.py", "print(1)\n").places == ["src/copy.py:1"]


@pytest.mark.parametrize("emoji", ["\U0001f400", "\U0001f600", "\U0001f7ff"])
def test_a_pattern_that_names_surrogates_reports_the_right_lines(box, emoji):
    examples = {"violates": f"!{emoji}", "passes": "!a"}
    box.remember("m", check=no_print(if_content=r"![\ud800-\udbff]", examples=examples))
    box.commit({"src/a.py": ""})
    box.write("src/a.py", f"{emoji * 8}\n!{emoji}\na\nb\nc\nd\ne\n")
    assert [each["line"] for each in box.json("check", code=1)["violations"]] == [2]


def test_a_notebook_cell_that_is_one_string_is_reported_at_that_string(box):
    box.remember("m", check=no_print())
    box.commit()
    text = json.dumps({"cells": [{"cell_type": "code", "source": "x = 1\nprint(x)\n"}]}, indent=1)
    box.write("src/a.ipynb", text)
    [violation] = box.json("check", code=1)["violations"]
    assert "print(x)" in text.splitlines()[violation["line"] - 1]
