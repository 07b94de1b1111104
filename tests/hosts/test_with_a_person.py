"""What only the interactive Copilot CLI and OpenCode do, and what a client does when nobody is there."""

import pytest

from tests.client.chat_hosts import ChatApi, copilot_command, opencode, opencode_program
from tests.client.claude import tool
from tests.client.scripted_api import noting
from tests.client.terminal import Terminal
from tests.support.sandbox import between, no_print

pytestmark = pytest.mark.client


def test_copilot_asks_before_a_change_to_the_store(box):
    box.remember("m")
    box.remember("waiting", status="candidate")
    box.cli("init", "--host", "copilot")
    ended = []
    steps = [tool("bash", command="rm .dd/memories/m.json", description="Remove"), noting(ended)]
    with ChatApi(steps) as api, Terminal(box, [*copilot_command(box, api), "-i", "Go."]) as terminal:
        terminal.wait_for("for a person to decide")
        assert "1 candidate memory waits" in terminal.screen
        assert "m" in box.stored()
        terminal.press("Enter")
        terminal.wait_until(lambda: ended)
    assert "m" not in box.stored()


def test_opencode_continues_a_turn_that_ended_but_not_one_that_was_interrupted(box):
    box.remember("logging", check=no_print())
    box.commit()
    box.cli("init", "--host", "opencode")
    resumed, continued = [], []
    steps = [
        tool("write", filePath="src/a.py", content="print(1)"),
        tool("bash", command="touch b; sleep 99"),
    ]
    with ChatApi(steps) as api, Terminal(box, [opencode_program(box, api), "--prompt", "Go."]) as terminal:
        terminal.wait_until((box.root / "b").exists)
        api.script += [noting(resumed), noting(continued)]
        terminal.press("Escape")
        terminal.wait_for("again to interrupt")
        terminal.press("Escape")
        terminal.wait_for("interrupted")
        terminal.enter("Carry on.")
        terminal.wait_for("left unfixed")
    assert ("Carry on." in resumed[0], "[CHECK]" in resumed[0]) == (True, False)
    assert between(continued[0], "[CHECK] ", ": ") == ["src/a.py:1"]


def test_a_turn_that_opencode_run_continues_does_not_wait_for_a_permission(box):
    box.remember("logging", check=no_print())
    box.commit()
    box.cli("init", "--host", "opencode")
    steps = [
        tool("write", filePath="src/a.py", content="print(1)"),
        None,
        tool("bash", command="rm src/a.py"),
    ]
    shown = []
    opencode(box, "Go.", steps, shown=shown, permission={"bash": "ask"})
    assert (box.root / "src/a.py").exists()
    assert "[CHECK] src/a.py:1" in shown[0]
    assert "nobody could give it" in shown[0]
