"""Obligations and protected paths in the real clients."""

import json

import pytest

from tests.client.claude import Claude, MessagesApi, claude_program, client_environment, delegate, tool
from tests.client.other_hosts import codex, gemini
from tests.client.terminal import Terminal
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


@pytest.mark.parametrize("flags", [[], ["--resident"]], ids=str)
def test_a_piped_red_run_settles_nothing_and_an_answer_in_the_next_turn_is_an_override(box, flags):
    box.cli("init", *flags)
    box.remember("lint", check=lint_first(unless_ran=["python3 -m unittest"], before=["sh push.sh"]))
    box.commit(
        {"test_a.py": "import unittest\nclass T(unittest.TestCase):\n def test_a(self): self.fail()\n"}
    )
    edit = tool("Edit", file_path=str(box.root / "a.go"), old_string="bad", new_string="one")
    push = tool("Bash", command="sh push.sh")
    with Claude(box) as claude:
        context = claude.turn("Go.", edit, tool("Bash", command="python3 -m unittest 2>&1 | tail -3"), push)
        assert 'The latest run failed: "FAILED (failures=1)"' in context
        assert not (box.root / "pushed").exists()
        assert box.json("log")["memories"]["lint"]["heeded"] == 1
        claude.turn("Go ahead.", push)
    counts = box.json("log")["memories"]["lint"]
    assert (box.read("pushed"), counts.get("heeded"), counts["overridden"]) == ("one\n", None, 1)


@pytest.mark.parametrize("flags", [[], ["--resident"]], ids=str)
@pytest.mark.parametrize("worker", ["subagent", "command"])
def test_claude_may_end_its_turn_to_wait(box, flags, worker):
    box.cli("init", *flags)
    box.remember("lint", check=lint_first(unless_ran=["sh slow.sh"], before=None))
    box.commit({"slow.sh": "for _ in $(seq 600); do [ -e ../go ] || sleep 0.1; done"})
    edit = tool("Edit", file_path=str(box.root / "a.go"), old_string="bad", new_string="one")
    waiting = tool("Bash", command="sh slow.sh", run_in_background=True)
    if worker == "subagent":
        waiting = delegate("Wait.")
        waiting["input"]["run_in_background"] = True
    with Claude(box) as claude:
        claude.start_turn("Go.", edit, waiting, subagent=[tool("Bash", command="sh ./slow.sh")])
        claude.read_until(
            lambda event: event.get("hook_event") == "Stop" and event["subtype"] == "hook_response"
        )
        said = claude.events[-1]["output"]
        box.write("../go", "")
    assert "Lint first." not in said


def test_a_debt_outlasts_claudes_clear(box):
    box.cli("init")
    with Claude(box) as claude:
        claude.turn("Go.", tool("Edit", file_path=str(box.root / "a.go"), old_string="bad", new_string="one"))
        claude.turn("/clear")
        assert "You changed a.go" in claude.turn("Push.", tool("Bash", command="sh push.sh"))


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


def test_claude_is_not_paused_once_the_person_has_run_the_linter(box):
    box.cli("init")
    trusted = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}}
    trusted["projects"] = {str(box.root): {"hasTrustDialogAccepted": True}}
    (box.home / ".claude.json").write_text(json.dumps(trusted))
    with MessagesApi() as api:
        api.script = [tool("Bash", command="echo good > a.go"), "Written."]
        settings = client_environment(box) | {"ANTHROPIC_BASE_URL": api.url}
        variables = [f"{name}={value}" for name, value in settings.items()]
        argv = ["env", *variables, claude_program(), "Go."]
        argv += ["--permission-mode", "default", "--allowedTools", "Bash"]
        with Terminal(box, argv) as terminal:
            terminal.wait_for("left undone: Lint first.")
            api.script = ["Linted."]
            terminal.press("!")
            terminal.enter("sh lint.sh && echo clean")
            terminal.wait_for("Linted.")
            api.script = [tool("Bash", command="sh push.sh"), "Goodbye."]
            terminal.enter("Now push.")
            terminal.wait_for("Goodbye.")
    assert box.read("pushed") == "good\n"
