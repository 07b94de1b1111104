"""`suggest`, and `replay` on the same transcripts."""

import json
import re

import pytest

from tests.support.transcripts import bash, claude_transcript

pytestmark = pytest.mark.usefixtures("leads")


def test_what_people_say_is_left_to_learn(box):
    for _ in range(4):
        claude_transcript(box, "Make small commits please", "don't mock the database")
    said = box.cli("suggest", "../transcripts")
    assert ("no evidence" in said, "`dd-hooks learn`" in said) == (True, True)


def test_no_lead_is_held_back(box, leads):
    for number in range(12):
        for pair in range(6):
            box.commit({f"model{pair}": str(number), f"schema{pair}": str(number)})
    assert len(leads()) == 6
    assert "`dd-hooks learn`" in box.cli("suggest", "../transcripts")


def test_odd_lines_are_skipped_and_counted_and_copies_count_once(box):
    file = claude_transcript(box, "Hello")
    box.write("../transcripts/copy/a.jsonl", file.read_bytes())
    with file.open("a") as lines:
        lines.write('{"type": "novel"}\n' + json.dumps({"type": "user", "x": "x" * 5_000_000}) + '\n{"cut')
    said = box.cli("suggest", "../transcripts")
    assert ("1 conversation," in said, f"Skipped 2 lines of {file.name}" in said) == (True, True)


def test_replay_finds_long_paths_worktrees_and_slash_commands(box):
    box.remember("m", {"on": ["prompt"], "keywords": ["refund"]})
    box.remember("idle")
    worktree = box.root.parent / ("long" * 60)
    box.sh(f"git worktree add -q {worktree}")
    folder = box.home / ".claude/projects" / (re.sub(r"\W|_", "-", str(worktree))[:200] + "-1a2b")
    slash = "<command-name>/fix</command-name><command-args>refund</command-args>"
    claude_transcript(box, slash, cwd=worktree, folder=folder)
    claude_transcript(box, slash, cwd="/elsewhere", folder=folder)
    replayed = box.json("replay")
    assert [(hit["action"], hit["clause"]) for hit in replayed["hits"]] == [("prompt /fix refund", 0)]
    assert replayed["never_fired"] == ["idle"]


def test_a_conversation_in_a_subfolder_of_a_worktree_keeps_that_folder(box):
    box.remember("m", {"on": ["read"], "paths": ["src/a.py"]})
    worktree = box.root.parent / "other"
    box.sh(f"git worktree add -q {worktree}")
    folder = box.home / ".claude/projects" / re.sub(r"\W|_", "-", str(worktree / "src"))
    read = ("Read", {"file_path": str(worktree / "src/a.py")}, "", False)
    claude_transcript(box, read, cwd=worktree / "src", folder=folder)
    claude_transcript(box, bash("cat a.py"), cwd=worktree / "src", folder=folder)
    assert box.json("replay")["memories"] == {"m": {"delivered": 2}}
