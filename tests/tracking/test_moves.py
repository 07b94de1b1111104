"""Code that moves, and the places where changes hide."""

import json
import time

import pytest

import dd_hooks
from tests.support.sandbox import DD_HOOKS, Heard, no_print


@pytest.fixture(autouse=True)
def checked(box):
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "def f():\n  print(1)\n", "src/b.py": "x = 1\n"})


def by_both(box, agent):
    in_gate = json.loads(box.run([DD_HOOKS, "check", "--json"]).stdout)["violations"]
    return agent.stop().places, [f"{each['path']}:{each['line']}" for each in in_gate]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("cat src/a.py >> src/b.py; : > src/a.py", []),
        ("cat src/a.py >> src/b.py; rm src/a.py", []),
        ("cat src/a.py >> src/b.py", ["src/b.py:3"]),
        ("cat src/a.py src/a.py >> src/b.py; : > src/a.py", ["src/b.py:5"]),
        ("echo 'print(2)' >> src/b.py; : > src/a.py", ["src/b.py:2"]),
        ("cat src/a.py >> src/b.py; git mv src/a.py src/c.py", ["src/b.py:3"]),
    ],
)
def test_code_moved_between_files(box, agent, script, expected):
    agent.bash(script)
    assert by_both(box, agent) == (expected, expected)


def test_the_agents_draft_is_its_work_and_the_persons_is_not(box, agent):
    box.write("theirs.py", "print('theirs')\n")
    agent.write("draft.py", "print('draft')\n")
    agent.bash("mv draft.py theirs.py src/")
    assert agent.stop().places == ["src/draft.py:1"]


def test_an_old_file_that_is_moved_aside_and_back_is_no_draft(agent):
    agent.bash("mv src/a.py a.off")
    agent.stop()
    agent.prompt()
    agent.bash("mv a.off src/a.py")
    assert agent.stop().silent


def test_a_draft_stays_one_through_two_moves(agent):
    agent.bash("rm -f draft.py; echo 'print(2)' > draft.py")
    agent.bash("mv draft.py better.py")
    agent.bash("mv better.py src/")
    assert agent.stop().places == ["src/better.py:1"]


@pytest.mark.parametrize(
    ("removal", "decision"), [("git rm -q src/a.py", ""), ("git rm -q src/b.py", "deny")]
)
def test_a_commit_that_removes_the_original_of_a_copy(box, agent, removal, decision):
    box.configure(guard="checks")
    agent.write("src/c.py", box.read("src/a.py"))
    assert agent.intend(f"{removal} && git add -A && git commit -m Move").decision == decision


def test_a_commit_that_removes_the_agents_own_first_try(box, agent):
    box.configure(guard="checks")
    agent.write("src/try.py", "print(2)\n")
    agent.write("src/real.py", "y = 2\nprint(2)\n")
    assert agent.intend("rm src/try.py && git add -A && git commit -m x").decision == "deny"


def test_a_report_is_not_repeated_when_its_file_is_renamed(agent):
    agent.edit("src/b.py", "x = 1", "print(2)")
    assert agent.stop().places == ["src/b.py:1"]
    agent.bash("git mv src/b.py src/c.py")
    assert agent.stop().places == []


def test_a_mass_rename_blames_nobody(box, agent):
    box.commit({f"src/{n}.js": f"import old\na{n}\nb{n}\nprint({n})\n" for n in range(150)})
    agent.bash("sh -c 'for f in $(ls src/*.js); do sed s/old/new/ $f > ${f%.js}.ts; rm $f; done'")
    assert by_both(box, agent) == ([], [])


def test_a_check_that_a_pull_brings_does_not_blame_the_persons_work(box, agent):
    box.sh("git checkout -qb other")
    box.remember("lib", check=no_print(paths=["lib/**"]))
    box.commit()
    box.sh("git checkout -q main")
    box.write("lib/mine.py", "print(1)\n")
    agent.bash("git merge -q other && sh /dev/null")
    assert agent.stop().silent


def test_a_change_inside_a_submodule(box, agent):
    box.sh("git init -q ../lib && cd ../lib && echo 'print(0)' > a.py && git add . && git commit -qm a")
    box.sh("git -c protocol.file.allow=always submodule -q add ../lib src/lib && git commit -qm lib")
    box.write("add.sh", "echo 'print(1)' >> src/lib/a.py")
    agent.bash("sh add.sh")
    assert agent.stop().places == ["src/lib/a.py:2"]


def test_a_folder_that_is_moved_into_place(box, agent):
    box.write("../gen/g.py", "print(1)\n")
    time.sleep(0.05)
    agent.bash("mv ../gen src/gen")
    assert agent.stop().places == ["src/gen/g.py:1"]


def test_a_file_system_whose_clock_lags(box, agent, monkeypatch):
    real = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: real() + 60 * 10**9)
    box.hook = lambda stdin: Heard([dd_hooks.handle(stdin)])
    agent.bash("echo 'print(4)' >> src/b.py")
    assert agent.stop().places == ["src/b.py:2"]


def notebook(*code):
    cells = [{"cell_type": kind, "source": list(code)} for kind in ("markdown", "code")]
    return json.dumps({"cells": cells}, indent=1)


def test_code_moved_out_of_a_notebook_is_old(box, agent):
    box.commit({"src/n.ipynb": notebook("x = 1\n", 'print("old")')})
    agent.write("src/n.ipynb", notebook("x = 1"))
    agent.write("src/b.py", 'x = 1\nprint("old")\n')
    assert by_both(box, agent) == ([], [])


def test_a_notebook_is_judged_by_its_code(box, agent):
    examples = {"violates": 'load("raw', "passes": "x"}
    box.remember("raw", check=no_print(if_content=r'(?m)^load\("raw', examples=examples))
    box.commit({"src/n.ipynb": notebook("x = 1")})
    agent.write("src/n.ipynb", notebook("x = 1\n", 'load("raw/a")'))
    assert by_both(box, agent) == (["src/n.ipynb:14"], ["src/n.ipynb:14"])
