"""What git, a program or the person does to the files opens no debt, and loses none."""

import time

import pytest

from tests.checks.obligations.pushing import is_paused, next_turn
from tests.support.sandbox import lint_first

NEW_IMAGE = r"printf 'PNG\0\2' > src/logo.png"


@pytest.fixture(autouse=True)
def sources(box, project):
    box.remember("lint", triggers=[], check=lint_first(if_changed=["src/**"]))
    box.commit({"src/a.go": "one\ntwo\n", "src/b.go": "one\n", "src/logo.png": b"PNG\0\1"})


def teammate_commits(box, script):
    box.sh(
        f"git checkout -qb team && {script} && git add -A && git commit -qm Theirs && git checkout -q main"
    )


@pytest.mark.parametrize("script", [NEW_IMAGE, r"printf 'PNG\0\2' > src/new.png", "git rm -q src/b.go"])
@pytest.mark.parametrize("pull", ["git pull -q . team", "git pull -q --squash . team"])
def test_what_a_pull_brings_beside_another_program(box, agent, script, pull):
    teammate_commits(box, script)
    agent.bash(f"{pull} && sh /dev/null")
    assert not is_paused(agent)


@pytest.mark.parametrize("script", [r"printf 'PNG\0\3' > src/logo.png", "rm src/b.go"])
def test_what_that_program_does_is_still_owed_for(box, agent, script):
    teammate_commits(box, "echo more >> a.go")
    box.write(box.home / "build.sh", script)
    agent.bash("git pull -q . team && sh ~/build.sh")
    assert is_paused(agent)


@pytest.mark.parametrize("script", [NEW_IMAGE, "rm src/b.go"])
def test_the_persons_change_that_is_stashed_and_brought_back(box, agent, script):
    box.sh(script)
    agent.bash("git stash -q && sh /dev/null; git stash pop -q")
    box.sh("git stash -q")
    agent.bash("git stash pop -q && sh /dev/null")
    assert not is_paused(agent)


def test_a_file_that_an_aborted_merge_takes_away(box, agent):
    teammate_commits(box, "echo theirs > a.go && echo new > src/new.go")
    box.commit({"a.go": "ours\n"})
    agent.bash("git merge team")
    agent.bash("git merge --abort && sh /dev/null")
    assert not is_paused(agent)


@pytest.mark.parametrize(("glob", "is_owed"), [("src/**", False), ("src/*.pyc", True)])
def test_an_ignored_by_product_is_owed_for_only_where_a_glob_names_it(box, agent, glob, is_owed):
    box.remember("lint", triggers=[], check=lint_first(if_changed=[glob]))
    box.commit({".gitignore": "*.pyc\n", "run.sh": "echo compiled > src/a.pyc\n"})
    agent.bash("sh run.sh")
    assert is_paused(agent) == is_owed


def test_nor_is_its_removal(box, agent):
    box.commit({".gitignore": "*.pyc\n", "src/a.pyc": b"\0", "clean.sh": "rm src/a.pyc\n"})
    agent.bash("sh clean.sh")
    assert not is_paused(agent)


def test_a_branch_that_is_made_after_the_edit_takes_its_debt(agent):
    agent.edit("src/a.go", "one", "1")
    time.sleep(0.05)  # so that the file's stamp vouches for it
    for line in ("sh /dev/null", "git checkout -qb work", "git commit -qam x", "git checkout -q main"):
        agent.bash(line)
    assert (is_paused(agent), is_paused(agent, "git push origin work")) == (False, True)


def test_a_restore_ends_a_debt_that_began_on_the_persons_own_change(box, agent):
    box.write("src/a.go", "one\ntwo\nthe person's\n")
    agent.edit("src/a.go", "one", "1")
    next_turn(agent)
    box.sh("git restore .")
    assert not is_paused(agent)


def test_one_common_line_on_another_branch_is_not_the_agents_work(box, agent):
    teammate_commits(box, "echo 'if err != nil {' >> src/a.go")
    agent.edit("src/a.go", "one", "first()\nif err != nil {\nsecond()")
    agent.bash("git commit -qam x")
    agent.bash("git checkout -q team")
    assert not is_paused(agent)
    agent.pretend("make lint")
    agent.bash("git checkout -q main")
    assert is_paused(agent)


def test_reworded_work_is_still_owed_for_on_a_new_branch(box, agent):
    agent.edit("src/a.go", "one", 'say("a")')
    box.write("src/a.go", "say('a')\ntwo\n")
    time.sleep(0.05)
    for line in ("sh /dev/null", "git checkout -qb work", "git commit -qam x"):
        agent.bash(line)
    assert is_paused(agent, "git push -u origin HEAD")


@pytest.mark.parametrize("git", ["git checkout team -- a.go", "git stash pop"])
def test_a_folder_that_is_removed_beside_a_source_that_never_had_it(box, agent, git):
    teammate_commits(box, "echo more >> a.go")
    box.commit({"src/feature/f.go": "one\n"})
    box.sh("echo note > notes.txt && git stash -qu")
    agent.bash(f"{git} && rm -r src/feature")
    assert is_paused(agent)


def test_an_ignored_counterpart_settles(box, agent):
    box.remember("lint", triggers=[], check=lint_first(if_changed=["src/**"], unless_changed=["src/*.pb"]))
    box.commit({".gitignore": "*.pb\n", "generate.sh": "echo new > src/a.pb\n"})
    agent.edit("src/a.go", "one", "1")
    agent.bash("sh generate.sh")
    assert not is_paused(agent)
