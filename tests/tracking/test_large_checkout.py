"""What is remembered from one look at a checkout to the next never hides a change, or shifts its blame."""

import shutil
import time

import pytest

from tests.support.git_spy import spy_on_git
from tests.support.gits import padding
from tests.support.sandbox import no_print

VIOLATE = "echo 'print(1)' >> {}"


@pytest.fixture(autouse=True)
def large(box, agent):
    """Git's arguments are logged."""
    box.remember("logging", check=no_print(paths=["src/**", "tools/run.py"]))
    box.commit({"src/a.py": "one\n", "src/deep/b.py": "two\n", ".gitignore": "cache/\n"} | padding())
    spy_on_git(box, agent.env)


def unnamed(box, agent, script):
    """A command that does not say what it changes."""
    (box.home / "script").write_text(script + "\nsleep 0.05")
    time.sleep(0.05)  # what has only just changed is never remembered
    heard = agent.bash("sh ~/script")
    assert heard.person == ""
    return heard


def asked_since(box):
    asked = (box.home / "asked").read_text()
    (box.home / "asked").unlink()
    return asked


def test_untracked_files_are_searched_for_again_only_when_a_folder_holds_other_names(box, agent):
    box.write("src/new.py", "")
    unnamed(box, agent, "true")
    assert asked_since(box).count("-uall") == 1
    box.sh("sed -i s/one/1/ src/a.py")  # by a rename
    unnamed(box, agent, "true")
    assert "-uall" not in asked_since(box)
    unnamed(box, agent, "touch src/deep/c.py")
    assert asked_since(box).count("-uall") == 1


@pytest.mark.parametrize("path", ["src/a.py", "src/untracked.py", "src/deep/new.py", "src/empty/new.py"])
def test_a_persons_edit_between_two_commands_is_not_the_agents(box, agent, path):
    box.sh("touch src/untracked.py; mkdir src/empty")
    unnamed(box, agent, "true")
    box.write(path, "print('theirs')\n")
    unnamed(box, agent, VIOLATE.format(path))
    assert agent.stop().places == [f"{path}:2"]


@pytest.mark.parametrize(
    ("earlier", "path"),
    [
        ("true", "src/deep/new.py"),
        ("touch src/untracked.py src/a.log", "src/untracked.py"),
        ("mkdir -p src/empty/deeper", "src/empty/deeper/new.py"),
        ("true", "src/made/new.py"),
        ("touch src/was", "src/was/new.py"),
        ("true", "tools/run.py"),
    ],
)
def test_what_a_command_writes_is_found(box, agent, earlier, path):
    box.sh(earlier)
    unnamed(box, agent, "true")
    folder = path.rpartition("/")[0]
    unnamed(box, agent, f"[ -d {folder} ] || {{ rm -f {folder}; mkdir {folder}; }}; {VIOLATE.format(path)}")
    assert agent.stop().places == [f"{path}:1"]


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude", "~/.config/git/ignore"])
def test_a_folder_that_is_no_longer_ignored_is_watched(box, agent, rules):
    box.sh(f"mkdir -p src/gen .git/info ~/.config/git; touch src/gen/a.py; echo gen/ > {rules}")
    unnamed(box, agent, "true")
    box.sh(f": > {rules}")
    unnamed(box, agent, VIOLATE.format("src/gen/a.py"))
    assert agent.stop().places == ["src/gen/a.py:1"]


def test_a_file_that_has_left_git_is_still_watched(box, agent):
    unnamed(box, agent, "true")
    box.sh("git rm -q --cached src/a.py && git commit -qm Forget")
    unnamed(box, agent, VIOLATE.format("src/a.py"))
    assert agent.stop().places == ["src/a.py:2"]


def test_a_place_that_a_new_memory_watches_is_searched(box, agent):
    box.write("lib/c.py", "")
    unnamed(box, agent, "true")
    box.remember("also", check=no_print(paths=["lib/**"]))
    unnamed(box, agent, VIOLATE.format("lib/c.py"))
    assert agent.stop().places == ["lib/c.py:1"]


def test_a_file_that_appears_as_git_ends_its_search_is_not_lost(box, agent):
    git = shutil.which("git")
    (box.home / "git").write_text(f'#!/bin/sh\n{git} "$@" || exit\ntouch -a src/late.py; sleep 0.05\n')
    time.sleep(0.05)
    agent.intend("make")
    unnamed(box, agent, VIOLATE.format("src/late.py"))
    assert agent.stop().places == ["src/late.py:1"]


def test_the_reflog_is_read_again_only_when_it_has_grown(box, agent):
    unnamed(box, agent, "true")
    asked_since(box)
    unnamed(box, agent, "true")
    assert "--walk-reflogs" not in asked_since(box)


def test_where_the_person_has_been_between_two_commands_excuses_nothing(box, agent):
    box.sh(
        f"git checkout -qb other; {VIOLATE.format('src/a.py')}; git commit -qam Print; git checkout -q main"
    )
    unnamed(box, agent, "true")
    box.sh("git checkout -q other; git commit -q --allow-empty -m Empty; git checkout -q main")
    unnamed(box, agent, VIOLATE.format("src/a.py"))
    assert agent.stop().places == ["src/a.py:2"]


def test_a_stash_that_the_person_made_between_two_commands_is_theirs(box, agent):
    box.sh("echo 2 > src/deep/b.py; git stash -q")
    unnamed(box, agent, "true")
    box.sh(f"{VIOLATE.format('src/a.py')}; git stash -q")
    unnamed(box, agent, "git stash pop -q")
    assert agent.stop().silent
