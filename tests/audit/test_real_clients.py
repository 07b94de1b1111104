"""What the hook really refused, and really sent back, as the clients record it."""

import pytest

from tests.audit.conversations import audited, figures
from tests.client.chat_hosts import copilot, opencode
from tests.client.claude import Claude, tool
from tests.client.other_hosts import codex, codex_call, gemini, gemini_call
from tests.support.sandbox import lint_first, no_force

pytestmark = pytest.mark.client
# The first reply is sent back for the lint.
SCRIPT = ["git push --force", "echo new > a.go", "touch gen.txt", "touch gen.txt", None, "sh lint.sh", None]


def script(run):
    return [run(command) if command else "Done." for command in SCRIPT]


def on_claude(box):
    with Claude(box) as claude:
        claude.turn("Go.", *script(lambda command: tool("Bash", command=command)))


def on_codex(box):
    codex(box, "Go.", script(lambda command: codex_call("exec_command", cmd=command, login=False)))


def on_gemini(box):
    gemini(box, "Go.", script(lambda command: gemini_call("run_shell_command", command=command)))


def on_copilot(box):
    copilot(box, "Go.", script(lambda command: tool("bash", command=command, description="Run")))


def on_opencode(box):
    opencode(box, "Go.", script(lambda command: tool("bash", command=command)))


@pytest.mark.parametrize("drive", [on_claude, on_codex, on_gemini, on_copilot, on_opencode])
def test_a_refusal_an_override_and_a_debt_that_is_mended(box, drive):
    touching = {"if_command": "^touch", "examples": {"violates": "touch a", "passes": "ls"}}
    box.remember("refused", check=no_force(enforce="deny"))
    box.remember("overridden", check=no_force(enforce="pause", **touching))
    box.remember("mended", check=lint_first(unless_ran=["sh lint.sh"], before=None))
    box.commit({"a.go": "old\n", "lint.sh": "echo > linted"})
    box.cli("init", "--host", drive.__name__.removeprefix("on_"))
    drive(box)
    assert (box.root / "linted").exists()
    assert {name: figures(each["since"]) for name, each in audited(box).items()} == {
        "refused": (1, 1, 0, 1),
        "overridden": (1, 1, 1, 1),
        "mended": (1, 1, 0, 0),
    }
