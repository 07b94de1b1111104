"""Whose a private note is."""

import shutil
import time

import pytest

from dd_hooks.engine.errors import Invalid
from dd_hooks.sdd.catalogue import Filter
from dd_hooks.sdd.document import Document
from dd_hooks.sdd.library import Library
from dd_hooks.sdd.writing import Writer
from dd_hooks.state.folder import state_folder
from dd_hooks.state.project import find_project
from tests.support.git_spy import spy_on_git

NEW = "mkdir -p {0}/.dd && cd {0} && touch .dd/config.json && git init -q && git add -A && git commit -qm {0}"


def library(box, path, name="backend"):
    return Library(find_project(str(box.root / path), state_folder(box.env)), name, box.env)


def save(box, path, content, scope="project"):
    return Writer(library(box, path)).save(Document(0, "a/b", "", content, scope=scope)).document.id


def notes(box, path, scope=""):
    return [each.content for each in library(box, path).recent(Filter(scope=scope), 10)]


@pytest.mark.parametrize(
    ("script", "is_shared"),
    [
        ("mv one two", True),
        ("git clone -q one two", True),
        ('git clone -q --depth 1 "file://$PWD/one" two', True),
        ("git -C one worktree add -q ../two", True),
        (NEW.format("two"), False),
        ("git clone -q one two && git -C two remote remove origin", False),
    ],
)
def test_clones_worktrees_and_moves_share_notes_and_namesakes_do_not(box, script, is_shared):
    box.sh(NEW.format("one"))
    save(box, "one", "Secret")
    box.sh(script)
    assert notes(box, "two") == (["Secret"] if is_shared else [])


@pytest.mark.parametrize(
    ("url", "expected"), [("https://me@Example.com/a/b", ["Secret"]), ("git@example.com:c/d.git", [])]
)
def test_origins_tell_two_uses_of_one_template_apart(box, url, expected):
    box.sh(NEW.format("one") + " && git remote add origin git@example.com:a/b.git")
    save(box, "one", "Secret")
    box.sh(f"git clone -q one two && git -C two remote set-url origin {url}")
    assert notes(box, "two") == expected


def test_a_server_asks_git_for_the_origin_only_when_it_may_have_changed(box):
    box.sh(NEW.format("one"))
    box.sh(NEW.format("two") + " && git remote add origin git@example.com:a/b.git")
    time.sleep(0.05)  # a file that was just written vouches for nothing
    save(box, "one", "Secret")
    asked = spy_on_git(box, box.env)
    asked.touch()
    assert (notes(box, "one"), asked.read_text()) == (["Secret"], "")

    box.sh("git -C one remote add origin https://example.com/a/b")
    time.sleep(0.05)
    assert notes(box, "one") == notes(box, "two") == ["Secret"]


def test_a_project_without_git_keeps_its_notes_when_it_moves_and_gains_git(box):
    box.sh("rm -rf .git; mkdir -p one/.dd two/.dd")
    save(box, "one", "Secret")
    box.sh("mv one moved && git init -q moved")
    assert (notes(box, "moved"), notes(box, "two")) == (["Secret"], [])
    assert box.sh("git status --porcelain", "moved") == ""


def test_personal_notes_cross_projects_only_on_request_and_ours_win(box):
    box.sh(f"({NEW.format('one')}) && ({NEW.format('two')})")
    number = save(box, "one", "Theirs", "personal")
    assert (notes(box, "two"), notes(box, "two", "personal")) == ([], ["Theirs"])
    assert library(box, "two").get(number).document.content == "Theirs"
    with pytest.raises(Invalid, match="another project"):
        Writer(library(box, "two")).erase(number)
    save(box, "two", "Ours", "personal")
    assert (notes(box, "one", "personal"), notes(box, "two", "personal")) == (["Theirs"], ["Ours"])


def test_notes_by_name_are_copied_once_to_each_namesake_and_overwrite_nothing(box):
    box.sh(f"({NEW.format('one')}) && ({NEW.format('two')})")
    save(box, "two", "Newer")
    box.write(box.home / ".local/share/dd-hooks/projects/backend/notes/a/b.md", "Older")
    assert (notes(box, "one"), notes(box, "two")) == (["Older"], ["Newer"])
    assert [each.content for each in library(box, "two").versions(save(box, "two", "Newer"))] == ["Older"]
    Writer(library(box, "one")).delete(library(box, "one").with_key("a/b")[0].document.id)
    shutil.rmtree(box.state)
    assert notes(box, "one") == []


def test_a_broken_config_strands_no_note(box, tools):
    box.write(".dd/config.json", '{"project_id": "shop",}')
    assert "config.json is not valid JSON" in tools.mem_save(content="We use Kafka")
    box.configure(project_id="shop")
    assert "Kafka" in tools.mem_search(query="kafka")
