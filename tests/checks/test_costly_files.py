"""No one file, and no number of them, costs the others their checks. Work is counted here, never timed."""

import json
import time

import pytest
from ast_grep_py import SgNode

from dd_hooks.checks import judge
from dd_hooks.checks.searching import syntax_trees
from dd_hooks.checks.searching.patterns import Undecided
from dd_hooks.checks.violations.notebooks import lines_in_file
from dd_hooks.checks.violations.occurrences import occurrences_at
from dd_hooks.checks.violations.text_form import TextForm
from dd_hooks.hook.entry import answer
from dd_hooks.state.git import Git, GitError
from dd_hooks.tracking.after_call import CallChanges
from tests.support.sandbox import Heard, lint_first, no_print

_LARGE = "print(1);" + "x = 1;" * 20_000


class Killed(BaseException):
    """As by the watchdog."""


def here(box, agent, event, **fields):
    """In this process, where it can be watched."""
    return Heard([answer(agent.payload(event, **fields), "claude", box.env)])


@pytest.fixture
def judged(box, agent, monkeypatch):
    """The files that were looked into. Looking into the large one raises the list's first item."""
    box.remember("print", check=no_print())
    box.commit()
    agent.write("src/a_large.py", _LARGE)
    agent.write("src/small.py", "print(2)\n")
    seen, in_file = [], TextForm.in_file

    def watched(form, file):
        seen.append(file.path)
        if "large" in file.path:
            raise seen[0]
        return in_file(form, file)

    monkeypatch.setattr(TextForm, "in_file", watched)
    return seen


def test_a_file_that_ran_out_of_time_comes_last_and_is_told_once(box, agent, judged):
    judged.append(Undecided("it took too long"))
    first, second = here(box, agent, "Stop"), here(box, agent, "Stop")
    assert first.places == ["src/small.py:1"]
    assert "src/a_large.py: it took too long" in first.person
    assert "a_large" not in second.person
    assert judged[1:] == ["src/small.py", "src/a_large.py", "src/small.py"]


def test_a_file_on_which_the_hook_died_is_not_tried_again(box, agent, judged):
    judged.append(Killed())
    with pytest.raises(Killed):
        here(box, agent, "Stop")
    heard = here(box, agent, "Stop")
    assert heard.places == ["src/small.py:1"]
    assert "not applied to src/a_large.py" in heard.person
    agent.write("src/a_large.py", "print(3)\n")
    assert agent.stop().places == ["src/a_large.py:1"]


def test_each_file_has_its_own_share_of_time(box, agent, monkeypatch):
    for name in ("one", "two"):
        box.remember(name, check=no_print())
    box.commit()
    for name in ("a", "b"):
        agent.write(f"src/{name}.py", "print(1)\n")
    monkeypatch.setattr(judge, "SECONDS_PER_FILE", -1)
    heard = here(box, agent, "Stop")
    assert heard.places == ["src/a.py:1", "src/b.py:1"]
    assert heard.person.count("was not applied") == 2


def test_no_column_is_counted(monkeypatch):
    """To give a node's range, ast-grep walks its line up to it."""
    monkeypatch.setattr(SgNode, "range", None)
    text = "/*é😀*/f('g(1)');g(`é${g(2)}`)"
    positions = [2, text.index("g(1"), text.index("g(`"), text.index("g(2")]
    regions = syntax_trees.regions_at(text, "javascript", positions)
    assert [regions[at] for at in positions] == ["comments", "strings", "code", "code"]
    found = syntax_trees.find_pattern(text, "javascript", "g($A)")
    assert [text[start:end] for start, end in found] == ["g(`é${g(2)}`)", "g(2)"]


def test_occurrences_on_a_long_line_are_small_and_still_tell_lines_apart():
    one, other = (occurrences_at(_LARGE + end, [(0, len(_LARGE))])[0] for end in "ab")
    assert one.line != other.line
    assert max(len(one.line), len(one.matched)) < 5000


def test_a_cell_that_is_one_string_is_not_searched_for_line_by_line():
    class Counting(str):
        searches = 0

        def find(self, *arguments):
            Counting.searches += 1
            return super().find(*arguments)

    cell = {"cell_type": "code", "source": "x = 1\n" * 5000}
    assert len(lines_in_file(Counting(json.dumps({"cells": [cell]})))) == 5000
    assert Counting.searches < 500


@pytest.fixture
def codemod(box, agent):
    """The fields of a call that has just changed 100 files."""
    box.remember("print", check=no_print())
    box.remember("lint", check=lint_first(if_changed=["src/**"]))
    box.commit({f"src/m{n}.py": f"old({n})\n" for n in range(100)})
    _, call = agent.begin("Bash", command="sh codemod.sh")
    box.sh("sed -i s/old/new/ src/*.py; echo 'print(1)' >> src/m7.py")
    return call


def test_a_codemod_is_stored_in_a_few_files(box, agent, codemod):
    agent.send("PostToolUse", **codemod)
    assert sum(path.is_file() for path in box.state.rglob("*")) < 30
    agent.edit("src/m8.py", "new", "print")
    assert agent.stop().places == ["src/m7.py:2", "src/m8.py:1"]
    agent.stop()
    assert not list(box.state.rglob("copies/*"))


@pytest.mark.parametrize("what_is_slow", ["the hook", "git"])
def test_short_of_time_a_codemod_still_opens_its_debt(box, agent, codemod, monkeypatch, what_is_slow):
    find, contents = CallChanges.find, Git.contents

    def late(changes):
        changes._workspace.deadline = time.monotonic() - 1
        find(changes)

    def slow(git, wanted):
        if wanted:
            raise GitError("git cat-file took more than 3 s")
        return contents(git, wanted)

    monkeypatch.setattr(*((Git, "contents", slow) if what_is_slow == "git" else (CallChanges, "find", late)))
    assert "not checked" in here(box, agent, "PostToolUse", **codemod).person
    assert agent.intend("git push").decision == "deny"
