"""What counts as a person's words, a failure, a refusal and one event."""

import pytest
import zstandard

from tests.history.reading import records
from tests.history.writing import Claude, codex_runs, event, rollout
from tests.support.sandbox import Sandbox

DECLINED = "The user doesn't want to proceed with this tool use."


def said(box):
    return [each["text"] for each in box.json("history", "prompts")]


def test_only_what_a_person_typed_is_theirs(box):
    claude = Claude(box).says("<system-reminder>A note</system-reminder>Fix it.")
    claude.says("An expanded skill", isMeta=True).says("A summary", isCompactSummary=True)
    claude.says("<local-command-stdout>Bye</local-command-stdout>").says(
        "<command-name>/clear</command-name>"
    )
    claude.says("<task-notification><status>completed</status></task-notification>")
    claude.says("Implement the following plan:\n\n# Plan").says("From a script", entrypoint="sdk-cli")
    claude.says("From another agent", origin={"kind": "peer"}).says("[Request interrupted by user]")
    claude.says("From an editor", entrypoint="claude-vscode", promptSource="sdk")
    claude.calls("AskUserQuestion", {}, "Answered.", details={"answers": {"Which?": "The second"}})
    refusal = f"{DECLINED} the user said:\nUse make.\n\nNote: The user's next message may correct you."
    claude.calls("Bash", {"command": "npm test"}, refusal, is_error=True)
    claude.line("attachment", None, attachment={"type": "queued_command", "prompt": "And lint."}).save()
    assert said(box) == ["Fix it.", "From an editor", "The second", "Use make.", "And lint."]
    objection = box.json("history", "prompts")[3]
    assert (objection["is_objection"], objection["after"][-1]["text"]) == (True, "npm test")


@pytest.mark.parametrize(
    ("command", "said", "is_error", "failed", "refused"),
    [
        ("pytest", "Exit code 1\nboom", True, True, False),
        ("go test ./... | tail", "--- FAIL: TestPay (0.1s)", False, True, False),
        ("cat log | tail", "--- FAIL: TestPay (0.1s)", False, False, False),
        ("pytest | tail", "error: a mock's message\n3 passed in 0.1s", False, False, False),
        ("git push", DECLINED, True, False, True),
        ("git push", "PreToolUse:Bash hook error: no", True, False, True),
        ("git push", "<tool_use_error>Blocked: sleep</tool_use_error>", True, True, True),
    ],
)
def test_failures_and_refusals(box, command, said, is_error, failed, refused):
    Claude(box).calls("Bash", {"command": command}, said, is_error=is_error).save()
    assert [(each.role, each.failed, each.refused) for each in records(box)] == [
        (role, failed, refused) for role in ("call", "result")
    ]


def test_refs_last_and_what_a_fork_or_a_copy_repeats_counts_once(box):
    parent = Claude(box).says("First.").runs("make")
    parent.save()
    before = [each.ref for each in records(box)]
    fork = Claude(box)
    fork.lines = list(parent.lines)
    fork.says("Only in the fork.").save()
    box.write(parent.save().with_name("copy.jsonl"), parent.text)
    parent.replies().says("Later.").save()
    refs = [each.ref for each in records(box)]
    assert (refs[:3], len(refs), len(set(refs))) == (before, 6, 6)
    assert box.json("history")["conversations"] == 2


def test_a_project_under_an_emoji(tmp_path):
    box = Sandbox(tmp_path / "🚀")
    Claude(box).says("Go.").save()
    assert said(box) == ["Go."]


def test_codex_archived_compressed_scripted_and_foreign(box):
    def prompt(text, **meta):
        return rollout(box, event("user_message", message=text), id=text, **meta).encode()

    codex = box.home / ".codex"
    box.write(codex / "archived_sessions/a.jsonl", prompt("Archived."))
    box.write(codex / "sessions/2026/b.jsonl.zst", zstandard.compress(prompt("Compressed.")))
    box.write(codex / "sessions/c.jsonl", prompt("Scripted.", source="exec"))
    box.write(codex / "sessions/d.jsonl", prompt("Foreign.", cwd="/elsewhere"))
    box.write(codex / "sessions/e.jsonl.zst", b"not compressed")
    assert sorted(said(box)) == ["Archived.", "Compressed."]
    assert "e.jsonl.zst: it is damaged" in box.cli("history")


@pytest.mark.parametrize("start", [{}, {"subagent_history_start_ordinal": 4}], ids=["by ids", "by ordinal"])
def test_a_codex_subagent_without_the_history_that_it_copied(box, start):
    parents = codex_runs("make lint")
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "01a"}}}
    own = [event("task_started", turn_id="01c"), *codex_runs("make test", name="own")]
    copied = [("session_meta", {"id": "01a", "cwd": str(box.root)}), *parents]
    box.write(box.home / ".codex/sessions/a.jsonl", rollout(box, *parents))
    box.write(
        box.home / ".codex/sessions/b.jsonl", rollout(box, *copied, *own, id="01b", source=source, **start)
    )
    calls = [(each.conversation, each.agent, each.text) for each in records(box) if each.role == "call"]
    assert calls == [("01a", "", "make lint"), ("01a", "01b", "make test")]


def test_codex_ends_a_long_command_later_and_follows_a_switch(box):
    items = [*codex_runs("git switch -c fix"), *codex_runs("make", "Process running with session ID 7")]
    items.append(event("exec_command_end", call_id="call", exit_code=2, aggregated_output="boom"))
    items += [*codex_runs("git checkout $NEXT"), *codex_runs("ls")]
    box.write(box.home / ".codex/sessions/a.jsonl", rollout(box, *items, git={"branch": "main"}))
    results = [(each.branch, each.failed, each.text) for each in records(box) if each.role == "result"]
    assert results == [("main", False, ""), ("fix", True, "boom"), ("fix", False, ""), ("", False, "")]


@pytest.mark.parametrize("is_also_attached", [False, True])
def test_a_prompt_that_only_the_queue_recorded_is_read_once(box, is_also_attached):
    claude = Claude(box).says("Go.").runs("ls")
    queue = {"type": "queue-operation", "timestamp": "2026-01-05T09:00:02Z"}
    claude.lines += [
        queue | {"operation": "enqueue", "content": "Never mind."},
        queue | {"operation": "popAll"},
    ]
    claude.lines += [
        queue | {"operation": "enqueue", "content": "Commit it."},
        queue | {"operation": "remove"},
    ]
    if is_also_attached:
        claude.line("attachment", None, attachment={"type": "queued_command", "prompt": "Commit it."})
    claude.runs("git commit -m x").replies().save()
    assert [each.text for each in records(box) if each.role == "person"] == ["Go.", "Commit it."]
