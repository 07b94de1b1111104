"""One store and one task, on every host."""

import json

import pytest

from dd_hooks.engine.patches import patch_edits
from tests.client.claude import Claude, tool
from tests.client.other_hosts import codex, gemini
from tests.support.sandbox import between, no_force, no_print, on

COMMANDS = [
    "cd src && cat a.py; cd ..",
    "echo ran >> attempts; git push --force",
    "echo ran >> attempts; git push --force",
    "sh make.sh",
]
PATCH = "*** Begin Patch\n*** Update File: src/a.py\n@@\n-pass\n+print(1)\n*** End Patch"


def on_claude(box, prompt):
    edit = tool("Edit", file_path=str(box.root / "src/a.py"), old_string="pass", new_string="print(1)")
    with Claude(box, tools="mcp__dd-hooks") as claude:
        recall = tool("mcp__dd-hooks__memory_recall", query="aardvark")
        return claude.turn(prompt, *(tool("Bash", command=command) for command in COMMANDS), edit, recall)


def on_codex(box, prompt):
    steps = [
        {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": c, "login": False})}
        for c in COMMANDS
    ]
    recall = {
        "type": "function_call",
        "namespace": "mcp__dd_hooks",
        "name": "memory_recall",
        "arguments": '{"query": "aardvark"}',
    }
    return codex(
        box, prompt, [*steps, {"type": "custom_tool_call", "name": "apply_patch", "input": PATCH}, recall]
    )


def on_gemini(box, prompt):
    steps = [{"name": "run_shell_command", "args": {"command": command}} for command in COMMANDS]
    edit = {"file_path": "src/a.py", "instruction": "Print", "old_string": "pass", "new_string": "print(1)"}
    recall = {"name": "mcp_dd-hooks_memory_recall", "args": {"query": "aardvark"}}
    return gemini(box, prompt, [*steps, {"name": "replace", "args": edit}, recall])


@pytest.mark.parametrize("drive", [on_claude, on_codex, on_gemini])
@pytest.mark.client
def test_the_same_memories_and_reports(box, drive):
    box.configure(guard="checks")
    box.remember("word", on("prompt", keywords=["deploy"]))
    box.remember("read", on("read", "src/**"))
    box.remember("edit", on("edit", "src/a.py", symbols=["print"]))
    box.remember("lease", check=no_force())
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "pass\n", "make.sh": "echo 'print(2)' > src/made.py; exit 3\n"})
    box.cli("init", "--host", drive.__name__.removeprefix("on_"))
    context = drive(box, "Get ready to deploy.")
    assert between(context, "Body<", ">") == ["word", "read", "lease", "edit", "logging"]
    assert between(context, "[CHECK] ", ": ") == ["git push --force", "src/a.py:1", "src/made.py:1"]
    assert box.read("attempts") == "ran\n"
    assert "No live memory has those words." in context


def test_a_patch_becomes_edits_and_writes():
    patch = (
        "*** Begin Patch\n*** Add File: a.py\n+new\n*** Update File: b.py\n*** Move to: c.py\n"
        "@@ def f():\n one\n-two\n+2\n@@\n-four\n+4\n*** End of File\n*** Delete File: d.py\n*** End Patch\n"
    )
    added, moved, deleted = patch_edits(patch)
    assert (added.path, added.content, deleted.path) == ("a.py", "new\n", "d.py")
    assert (moved.moved_from, moved.path, moved.text) == ("b.py", "c.py", "two\n2\nfour\n4")
    assert moved.applied_to("one\ntwo\nthree\nfour\n") == "one\n2\nthree\n4\n"
