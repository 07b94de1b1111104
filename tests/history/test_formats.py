"""Subagents, whole-document transcripts, redacted paths and the ends of turns. Nothing unread vanishes."""

import hashlib
import json

import pytest

from tests.history.reading import history_of, records
from tests.history.test_entire import BRANCH
from tests.history.writing import Claude, codex_runs, event, rollout
from tests.support.sandbox import on

THEIRS = "/home/teammate/k7Qx92/shop"
AT = "2026-01-05T09:00:00Z"


def checkpoint(box, files, session="s"):
    files = {"0/metadata.json": json.dumps({"session_id": session}), **files}
    stream = f"commit {BRANCH}\ncommitter Teammate <a@example.com> 1767600000 +0000\ndata 0\n"
    for name, text in files.items():
        stream += f"M 100644 inline aa/1/{name}\ndata {len(text.encode())}\n{text}\n"
    assert box.run(["git", "fast-import", "--quiet"], stdin=stream).returncode == 0


def written(box):
    """The project's files that history shows an agent to have written."""
    box.remember("m", on("write", "**/*.py"))
    return [hit["action"].removeprefix("write ") for hit in box.json("replay")["hits"]]


def skipped(box):
    return [f"{each['what']}: {each['why']}" for each in box.json("history")["skipped"]]


def kinds(box, text):
    box.write("talk.jsonl", text)
    with history_of(box, "talk.jsonl") as history:
        return " ".join(step.row.kind for step in history.steps(history.conversations[0]))


def gemini(path, folder="unknown"):
    call = {"name": "write_file", "args": {"file_path": path, "content": "a"}, "status": "success"}
    messages = [{"id": "1", "timestamp": AT, "type": "gemini", "toolCalls": [call]}]
    return {
        "sessionId": "s",
        "projectHash": hashlib.sha256(folder.encode()).hexdigest(),
        "messages": messages,
    }


def opencode(path, folder=THEIRS):
    state = {"status": "completed", "input": {"filePath": path, "content": "a"}}
    piece = {"type": "tool", "tool": "write", "callID": "1", "state": state}
    return {"info": {"id": "s", "directory": folder}, "messages": [{"info": {}, "parts": [piece]}]}


@pytest.mark.parametrize("document", [gemini, opencode])
@pytest.mark.parametrize(
    "spelled",
    [
        json.dumps,
        lambda fields: json.dumps(fields, indent=2),
        lambda fields: "\ufeff" + json.dumps(fields, indent="\t").replace("\n", "\r\n"),
        lambda fields: json.dumps({**fields, "padding": "x " * 2_500_000}),
    ],
)
def test_a_transcript_may_be_one_document(box, document, spelled):
    box.commit({"src/old.py": ""})
    fields = document(f"{THEIRS}/src/a.py")
    checkpoint(box, {"0/full.jsonl": spelled(fields)})
    assert written(box) == ["src/a.py"]


def test_a_document_in_parts(box):
    first, second = (json.dumps(opencode(f"{THEIRS}/{name}.py")) for name in "ab")
    checkpoint(box, {"0/full.jsonl": first, "0/full.jsonl.001": second})
    assert [each.text.splitlines()[0][-4:] for each in records(box) if each.role == "call"] == [
        "a.py",
        "b.py",
    ]


def test_geminis_hash_names_the_folder(box):
    checkpoint(box, {"0/full.jsonl": json.dumps(gemini(f"{THEIRS}/gone/a.py", THEIRS))})
    assert written(box) == ["gone/a.py"]


def test_ones_own_older_gemini_sessions(box):
    for folder in (str(box.root), "/another"):
        session = gemini("a.py", folder) | {"sessionId": folder}
        chats = box.home / ".gemini/tmp" / session["projectHash"] / "chats"
        box.write(chats / "session-1.json", json.dumps(session, indent=2))
    assert {each.conversation for each in records(box)} == {str(box.root)}


@pytest.mark.parametrize(
    ("cwd", "path", "expected"),
    [
        ("/home/teammate/REDACTED/shop", f"{THEIRS}/src/a.py", ["src/a.py"]),
        ("REDACTED", f"{THEIRS}/src/a.py", ["src/a.py"]),
        (THEIRS, "/home/teammate/REDACTED/shop/new/a.py", ["new/a.py"]),
        (THEIRS, "/home/REDACTED/src/a.py", ["src/a.py"]),
        (THEIRS, "/home/REDACTED/notes/a.py", []),
        (THEIRS, "/opt/REDACTED/shop/src/a.py", []),
        (THEIRS, "REDACTED.py", []),
    ],
)
def test_redacted_paths(box, cwd, path, expected):
    box.commit({"src/old.py": ""})
    claude = Claude(box, cwd=cwd).calls("Write", {"file_path": path, "content": "a"})
    checkpoint(box, {"0/full.jsonl": claude.text})
    assert written(box) == expected
    assert bool(skipped(box)) == (path == "REDACTED.py")


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"0/full.jsonl": '{"type": "session_start", "cwd": "/shop"}'}, "it is no transcript of"),
        ({"0/full.jsonl": '{"type": "user", "cwd": "/shop", "words": "Go."}'}, "no prompt, reply or call"),
        ({"0/full.jsonl": '{\n  "sessionId": "s",\n  "mess'}, "damaged or cut short"),
        ({}, "published without its transcript"),
    ],
)
def test_what_cannot_be_read_is_listed_each_time(box, files, why):
    checkpoint(box, files)
    for _ in range(2):
        (reason,) = skipped(box)
        assert why in reason


def test_checkpoints_in_another_repository_are_named_until_it_is_a_remote(box):
    settings = {"strategy_options": {"checkpoint_remote": {"provider": "github", "repo": "Shop/talks"}}}
    box.write(".entire/settings.json", json.dumps(settings))
    assert "Shop/talks" in box.cli("history")
    box.sh("git remote add talks git@example.com:Shop/talks.git")
    assert skipped(box) == []


@pytest.mark.parametrize("copies", ["file", "progress", "file progress", "file progress renamed"])
def test_a_subagents_calls_count_once_wherever_they_are(box, copies):
    main = Claude(box, cwd=THEIRS).says("Go.").calls("Task", {"prompt": "Do it."}).runs("git push")
    subagent = Claude(box, cwd=THEIRS).says("Do it.").runs("make")
    subagent.session = main.session
    subagent.lines = [line | {"agentId": "a1", "timestamp": AT} for line in subagent.lines]
    files = {"tasks/t/agent-a1.jsonl": subagent.text} if "file" in copies else {}
    if "progress" in copies:
        task = main.lines[1]["message"]["content"][0]["id"]
        for line in reversed(subagent.lines):
            retold = line | {"uuid": f"other-{line['uuid']}"} if "renamed" in copies else line
            data = {"type": "agent_progress", "agentId": "a1", "message": retold}
            main.lines.insert(2, {"type": "progress", "parentToolUseID": task, "data": data})
    checkpoint(box, files | {"0/full.jsonl": main.text})
    calls = [(each.text, each.agent) for each in records(box) if each.role == "call"]
    assert calls == [("make", "a1"), ("Do it.", ""), ("git push", "")]
    assert box.json("history")["conversations"] == 1


def test_a_turn_of_codex_ends_only_where_it_says_so(box):
    start = [event("task_started"), event("user_message", message="Go."), *codex_runs("make")]
    steered = [*start, event("agent_message", message="Built."), event("user_message", message="Test too.")]
    assert kinds(box, rollout(box, *steered, event("task_complete"))) == "prompt call reply prompt turn_end"
    assert kinds(box, rollout(box, *start)) == "prompt call"


def test_a_turn_of_claude_does_not_end_where_it_meant_to_go_on(box):
    claude = Claude(box).says("Go.").runs("make")
    claude.lines[1]["message"]["stop_reason"] = "tool_use"
    assert kinds(box, claude.text) == "prompt call"
    assert kinds(box, claude.says("Test too.").replies().text) == "prompt call prompt reply turn_end"


def test_the_clients_notes_are_no_persons_and_keep_their_refs(box):
    claude = Claude(box).says("Typed.")
    claude.save()
    (typed,) = records(box)
    claude.lines[0]["message"]["content"] = "Operation stopped by hook: no."
    claude.says("<ci-monitor-event>It failed.</ci-monitor-event>").says("Why <my-tag>this</my-tag>?")
    declined = (
        "The user doesn't want to proceed. the user said:\nThe user wants to clarify these questions.\n"
    )
    for answer in ("(No answer provided)", "Answer: Blue"):
        claude.calls("AskUserQuestion", {}, f'{declined}- "Which?"\n  {answer}', is_error=True)
    claude.save()
    assert [each["text"] for each in box.json("history", "prompts")] == ["Why <my-tag>this</my-tag>?", "Blue"]
    assert (records(box)[0].ref, records(box)[0].role) == (typed.ref, "agent")
