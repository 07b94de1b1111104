"""A conversation in a worktree is the project's, whatever becomes of that folder."""

import json
import shutil
import time

import pytest

from tests.history.reading import history_of, records
from tests.history.writing import Claude, event, rollout

ADD = "git worktree add -q ../fix"
REMOVE = "git worktree remove --force ../fix"


@pytest.fixture(autouse=True)
def committed(box):
    box.configure()
    box.commit()


def then(box, script):
    """The order of things is told by the file system's clock, which moves in ticks."""
    time.sleep(0.02)
    box.sh(script)
    time.sleep(0.02)


def talk(box, text, folder="fix"):
    conversation = Claude(box, cwd=box.root.parent / folder).says(text).writes("src/a.py", "a")
    conversation.save()
    return conversation


def prompts(box):
    """Without the help of the cache."""
    shutil.rmtree(box.state, ignore_errors=True)
    return sorted(each["text"] for each in box.json("history", "prompts"))


def written(box):
    return {record.text.partition("\n")[0] for record in records(box) if "a.py" in record.text}


@pytest.mark.parametrize("seen_by", ["its own session", "a session in the main checkout", "history"])
@pytest.mark.parametrize("removal", [REMOVE, "rm -rf ../fix"])
def test_it_stays_and_a_repository_that_takes_its_path_stays_out(box, seen_by, removal):
    then(box, ADD)
    if seen_by == "history":
        prompts(box)
    else:
        box.agent(cwd="../fix" if seen_by == "its own session" else ".").start()
    talk(box, "Ours")
    then(box, f"{removal} && sleep 0.02 && git init -q ../fix")
    talk(box, "Theirs")
    assert prompts(box) == ["Ours"]
    assert written(box) == {f"{box.root}/src/a.py"}
    then(box, "rm -rf ../fix")
    assert prompts(box) == ["Ours"]


def test_a_path_that_changes_hands_twice(box):
    then(box, "git init -q ../fix")
    talk(box, "Theirs before")
    then(box, f"rm -rf ../fix && {ADD}")
    talk(box, "First")
    box.agent().start()
    then(box, f"{REMOVE} && git init -q ../fix")
    talk(box, "Theirs between")
    box.agent().start()
    then(box, f"rm -rf ../fix && {ADD}")
    talk(box, "Second")
    assert prompts(box) == ["First", "Second"]


def test_a_conversation_that_outlives_its_worktree_stays(box):
    then(box, ADD)
    conversation = talk(box, "Ours")
    box.agent(conversation.session, cwd="../fix").start()
    then(box, REMOVE)
    box.agent().start()
    time.sleep(0.02)
    conversation.says("Still ours").save()
    assert prompts(box) == ["Ours", "Still ours"]


@pytest.mark.parametrize(
    ("command", "folder", "is_ours"),
    [
        ("git worktree add -b fix ../fix main", "fix", True),
        ("git worktree add .trees/fix", "my project/.trees/fix", True),
        ("cd ../other && git worktree add ../fix", "fix", False),
        ("git -C ../other worktree add ../fix", "fix", False),
        ("echo git worktree add ../fix", "fix", False),
    ],
)
def test_one_that_was_never_seen_is_known_by_the_call_that_added_it(box, command, folder, is_ours):
    adding = Claude(box).runs(command).save()
    talk(box, "There", folder)
    assert written(box) == ({f"{box.root}/src/a.py"} if is_ours else set())
    adding.unlink()
    assert prompts(box) == ["There"] * is_ours


@pytest.mark.parametrize("project", [".", "../fix"])
def test_claudes_own_worktrees_need_no_record_even_for_a_project_in_a_subfolder(box, project):
    box.sh(f"mkdir app && git mv .dd app && git commit -qm Move && {ADD}")
    talk(box, "Ours", "my project/.claude/worktrees/gone/app")
    talk(box, "Theirs", "my project/.claude/worktrees/gone/web")
    found = json.loads(box.cli("history", "prompts", "--json", cwd=f"{project}/app"))
    assert [each["text"] for each in found] == ["Ours"]


def test_codexs_own_worktrees_are_known_by_their_remote_or_else_their_commit(box):
    head = box.sh("git rev-parse HEAD").strip()
    box.sh("git remote add origin git@example.com:team/shop.git")
    for name, git in {
        "commit": {"commit_hash": head},
        "remote": {"commit_hash": "1" * 40, "repository_url": "https://example.com/team/shop"},
        "template": {"commit_hash": head, "repository_url": "https://example.com/team/other"},
        "stranger": {"commit_hash": "1" * 40},
    }.items():
        cwd = str(box.home / ".codex/worktrees" / name / "shop")
        text = rollout(box, event("user_message", message=name), id=name, cwd=cwd, git=git)
        box.write(box.home / f".codex/sessions/{name}.jsonl", text)
    assert prompts(box) == ["commit", "remote"]


@pytest.mark.parametrize(
    "content", ["{", "[]", '{"version": 2}', '{"version": 1, "worktrees": [{"top": 1}]}']
)
def test_a_record_that_cannot_be_read_is_named_and_left_alone(box, content):
    then(box, ADD)
    talk(box, "Ours")
    box.agent().start()
    (file,) = box.home.glob(".local/share/dd-hooks/worktrees/*.json")
    file.write_text(content)
    assert str(file) in box.agent("two").start().person
    with history_of(box) as history:
        assert len(history.conversations) == 1
        assert str(file) in str(history.skipped)
    assert file.read_text() == content
