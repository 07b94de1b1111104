"""`suggest`, and `replay` on the same transcripts."""

import json
import re

import pytest

from tests.support.transcripts import bash, claude_transcript, edit

ERROR = "Error: /home/someone/.cache/x: the toolchain is not trusted"


def leads(box, *flags):
    return {lead["kind"]: lead for lead in box.json("suggest", "../transcripts", *flags)}


@pytest.fixture(autouse=True)
def project(box):
    box.commit({"a.py": "a"})
    (box.root.parent / "transcripts").mkdir()


def test_without_evidence_it_says_so(box):
    for _ in range(4):
        claude_transcript(
            box, "yes, go on", "Commit and push.", "Use this template for the release notes. " * 5
        )
    assert "no evidence" in box.cli("suggest", "../transcripts")


def test_an_omission_is_a_complete_draft_whose_trial_agrees_with_replay(box):
    box.configure(auto_accept=True)
    lint, push = bash("npm run lint 2>&1 | tail"), bash("git push")
    claude_transcript(box, edit("a.py"), push, "lint is failing", lint, push)
    claude_transcript(
        box, edit("a.py"), lint, push, bash("sed -i s/a/b/ a.py && git push"), edit("b.md"), push
    )
    lead = leads(box, "--add")["omission"]
    assert (lead["complete"], lead["trial"]) == (True, "would have paused 2 of 5 pushes")
    ((name, stored),) = box.stored().items()
    assert (stored["status"], stored["check"]["unless_ran"]) == ("candidate", ["npm run lint"])
    replayed = box.json("replay", "../transcripts", "--memory", name)
    assert replayed["memories"][name]["paused"] == len(replayed["hits"]) == 2
    box.cli("reject", name)
    assert leads(box) == {}


@pytest.mark.parametrize(
    ("lint", "paused"),
    [
        (bash("npm run lint"), 2),
        (bash("npm run lint", failed=True), 3),
        (bash("npm run lint | grep warning", failed=True), 2),
    ],
    ids=["passed", "failed", "status hidden"],
)
def test_a_lint_that_is_seen_to_fail_was_not_done(box, lint, paused):
    change, push = edit("a.py"), bash("git push")
    for _ in range(2):
        claude_transcript(box, change, push, change, bash("npm run lint"), push)
    claude_transcript(box, change, lint, push)
    assert leads(box)["omission"]["trial"] == f"would have paused {paused} of 5 pushes"


def test_a_request_in_varying_words_shows_no_credential(box):
    secret = "ghp_" + "a1" * 18
    for prompt in (
        "Make small commits please",
        f"Use {secret} and do small commits",
        "ok, small commit each time",
    ):
        claude_transcript(box, prompt)
    lead = leads(box)["request"]
    assert (lead["counts"]["conversations"], lead["complete"]) == (3, False)
    assert lead["draft"]["triggers"] == [{"on": ["run"], "commands": ["git commit"]}]
    assert "small commits" in lead["title"]
    assert secret not in json.dumps(lead)
    box.remember("m", title="Keep commits small")
    assert leads(box) == {}


def test_an_objection_counts_from_the_second_conversation(box):
    for prompt in ("don't mock the database", "no mocked database here"):
        claude_transcript(box, "[Request interrupted by user for tool use]", prompt)
    assert "database" in leads(box)["request"]["title"]


def test_a_piped_error_with_what_then_worked_and_nothing_private(box):
    for _ in range(2):
        claude_transcript(
            box,
            bash("make docs | tail", ERROR),
            bash("cat log", "fatal: only a file says this"),
            bash("TRUST=/home/someone make docs"),
        )
    (lead,) = leads(box).values()
    assert lead["draft"]["triggers"] == [{"on": ["output"], "keywords": ["the toolchain is not trusted"]}]
    assert "`TRUST=…`" in lead["draft"]["body"]
    assert "someone" not in json.dumps(lead["draft"])


def test_a_value_that_is_unknown_is_no_error(box):
    version = bash("./tool --version", "tool dev (commit none, built unknown)")
    for _ in range(3):
        claude_transcript(box, version, bash("./tool --fast", "unknown shorthand flag"))
    found = box.json("suggest", "../transcripts")
    assert [lead["draft"]["triggers"][0]["keywords"] for lead in found] == [["unknown shorthand flag"]]


def test_files_that_change_together_must_do_so_later_too(box):
    for number in range(12):
        box.commit({"model": str(number), "schema": str(number)})
        box.commit({"early": str(number), **({"friend": str(number)} if number < 8 else {})})
    box.commit({"a.py": "cache"})
    box.sh("git revert --no-edit HEAD")
    found = box.json("suggest", "../transcripts")
    assert [lead["kind"] for lead in found] == ["co_change", "revert"]
    assert found[0]["trial"] == "held in 3 of 3 later commits"


@pytest.mark.parametrize(
    ("subject", "suggested"),
    [("Add a cache", False), ('Reapply "Add a cache"', False), ("Tidy up", True)],
)
def test_a_revert_is_a_lead_unless_it_came_back(box, subject, suggested):
    box.sh("echo cache > a.py && git commit -qam 'Add a cache' && git revert --no-edit HEAD")
    box.sh(f"echo later > a.py && git commit -qam '{subject}'")
    titles = [lead["draft"]["title"] for lead in leads(box).values()]
    assert titles == ["Tried and reverted: Add a cache"] * suggested


def test_what_the_files_show(box, agent):
    header = "// Code generated by protoc. DO NOT EDIT.\n"
    files = {"api/a.pb.go": header, "api/own.go": "", "gen/x": "", "pnpm-lock.yaml": "", ".env": "A=1"}
    box.commit(files | {".gitattributes": "gen/** linguist-generated", ".gitignore": ".env"})
    found = leads(box, "--add")
    assert found["generated"]["draft"]["check"]["if_touched"] == ["**/*.pb.go", "gen/**"]
    for lead in found.values():
        box.cli("accept", lead["draft"]["topic"])
    assert agent.read(".env").decision == "ask"
    assert agent.intend("npm i zod").places == ["npm i zod"]
    assert agent.intend("pnpm install").silent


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
