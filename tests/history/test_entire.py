"""Teammates' conversations, as Entire publishes them."""

import json

import pytest

from tests.history.reading import records
from tests.history.writing import Claude
from tests.support.sandbox import Sandbox, on

BRANCH = "refs/heads/entire/checkpoints/v1"


def publish(box, claude, checkpoint, person, ref=BRANCH):
    folder = f"{checkpoint}/0" if ref == BRANCH else "0"
    files = {"full.jsonl": claude.text, "metadata.json": json.dumps({"session_id": claude.session})}
    stream = f"commit {ref}\ncommitter {person} <a@example.com> 1767600000 +0000\ndata 0\n"
    stream += f"from {ref}^0\n" * (box.run(["git", "rev-parse", "-q", "--verify", ref]).returncode == 0)
    for name, text in files.items():
        stream += f"M 100644 inline {folder}/{name}\ndata {len(text)}\n{text}\n"
    assert box.run(["git", "fast-import", "--quiet"], stdin=stream).returncode == 0


@pytest.fixture
def origin(tmp_path):
    """With one conversation, published when it was short and when it was long."""
    origin = Sandbox(tmp_path / "origin")
    origin.commit({"a.py": ""})
    claude = Claude(origin, cwd="/Users/teammate/shop").says("Early.")
    publish(origin, claude, "aa/1", "Teammate")
    publish(origin, claude.writes("src/a.py", "pass\n" * 2000).says("Late."), "bb/2", "Entire Migration")
    origin.sh("git config uploadpack.allowFilter true")
    return origin


def clone(box, origin, *options):
    box.sh("rm -rf .git .dd")
    assert box.run(["git", "clone", "-q", *options, origin.root.as_uri(), "."]).returncode == 0
    box.remember("m", on("write", "src/**"))


def test_a_plain_clone_has_the_longest_copy_and_its_person(box, origin):
    clone(box, origin)
    publish(
        box, Claude(box, day="2026-02-01").says("By ref."), "", "Another", "refs/entire/checkpoints/2Y/01K"
    )
    said = [(each["person"], each["text"]) for each in box.json("history", "prompts")]
    assert said == [("Teammate", "Early."), ("Teammate", "Late."), ("Another", "By ref.")]
    assert [(hit["person"], hit["action"]) for hit in box.json("replay")["hits"]] == [
        ("Teammate", "write src/a.py")
    ]
    assert box.json("history", "--mine")["conversations"] == 0
    assert [each.ref for each in records(origin)] == [each.ref for each in records(box)][:4]


def test_a_partial_clone_fetches_nothing_and_says_what_it_lacks(box, origin):
    clone(box, origin, "--filter=blob:limit=5k")
    objects = box.sh("git count-objects -v")
    summary = box.json("history")
    assert (summary["prompts"], box.sh("git count-objects -v")) == (1, objects)
    assert "1 conversation may end early" in summary["skipped"][0]["why"]
    box.sh("git show origin/entire/checkpoints/v1:bb/2/0/full.jsonl")
    assert (box.json("history")["prompts"], box.json("history")["skipped"]) == (2, [])


def test_a_clone_without_trees_names_the_checkpoints_as_skipped(box, origin):
    clone(box, origin, "--filter=tree:0")
    objects = box.sh("git count-objects -v")
    assert "Skipped Entire's checkpoints" in box.cli("history")
    assert box.sh("git count-objects -v") == objects


def test_ones_own_published_conversation_counts_once_and_goes_with_its_ref(box):
    claude = Claude(box).says("Mine.")
    publish(box, claude, "aa/1", "Test")
    file = claude.says("More.").save()
    assert [each.text for each in records(box)] == ["Mine.", "More."]
    file.unlink()
    box.sh(f"git update-ref -d {BRANCH}")
    assert records(box) == []
    assert b"Mine." not in b"".join(each.read_bytes() for each in box.state.rglob("history.db*"))
