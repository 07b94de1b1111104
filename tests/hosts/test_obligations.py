"""Obligations and protected paths in the real clients."""

import json

import pytest

from tests.client.claude import Claude, tool
from tests.client.other_hosts import codex, gemini
from tests.support.sandbox import lint_first

pytestmark = pytest.mark.client


@pytest.fixture(autouse=True)
def project(box):
    box.remember("lint", triggers=[], check=lint_first(unless_ran=["sh lint.sh"], before=["sh push.sh"]))
    box.remember("env", triggers=[], check={"on": ["read"], "if_touched": [".env"], "say": "Secret."})
    box.commit(
        {"a.go": "bad\n", ".env": "hunter", "lint.sh": "! grep bad a.go", "push.sh": "cat a.go >> pushed"}
    )


@pytest.mark.parametrize("flags", [[], ["--resident"]], ids=str)
def test_claude_is_paused_until_it_lints_also_across_a_compaction(box, flags):
    box.cli("init", *flags)
    lint, push = tool("Bash", command="sh lint.sh"), tool("Bash", command="sh push.sh")

    def edit(old, new):
        return tool("Edit", file_path=str(box.root / "a.go"), old_string=old, new_string=new)

    with Claude(box) as claude:
        context = claude.turn("Go.", tool("Read", file_path=str(box.root / ".env")), edit("bad", "one"), push)
        assert ("Secret." in context, "hunter" in context, "You changed a.go" in context) == (
            True,
            False,
            True,
        )
        assert not (box.root / "pushed").exists()
        claude.turn("Go on.", lint, push, edit("one", "two"))
        claude.turn("/compact")
        assert "You changed a.go" in claude.turn("Push.", push, lint, push)
    assert box.read("pushed") == "one\ntwo\n"
    assert box.json("replay")["memories"]["lint"]["paused"] == 2


def by_codex(box, commands):
    calls = [
        {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": c, "login": False})}
        for c in commands
    ]
    return codex(box, "Go.", calls)


def by_gemini(box, commands):
    return gemini(box, "Go.", [{"name": "run_shell_command", "args": {"command": c}} for c in commands])


@pytest.mark.parametrize("drive", [by_codex, by_gemini])
def test_other_hosts(box, drive):
    box.cli("init", "--host", drive.__name__.removeprefix("by_"))
    failing = ["cat .env", "echo bad >> a.go", "sh lint.sh", "sh push.sh"]
    context = drive(box, [*failing, "echo good > a.go", "sh lint.sh", "sh push.sh"])
    assert ("hunter" in context, box.read("pushed")) == (False, "good\n")
