"""`unless_asked` in the real clients."""

import pytest

from tests.checks.test_unless_asked import NO_PUSH
from tests.client.claude import SUBAGENT, Claude, delegate, tool
from tests.hosts.test_steps import drive

pytestmark = pytest.mark.client


def forbid_pushing(box, host):
    examples = {"violates": "touch pushed", "passes": "ls"}
    box.remember("c", triggers=[], check=NO_PUSH | {"if_command": "^touch pushed", "examples": examples})
    box.commit()
    box.cli("init", "--host", host)


def pushed(box):
    return sorted(file.name for file in box.root.glob("pushed*"))


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "copilot", "opencode"])
def test_only_a_request_for_it_lets_the_call_run(box, host):
    forbid_pushing(box, host)
    assert "Only when asked." in drive(box, host, [["touch pushed1"]], prompt="Fix it, but don't push yet.")
    assert "Only when asked." not in drive(box, host, [["touch pushed2"]], prompt="Commit and push.")
    assert pushed(box) == ["pushed2"]


def test_claude_code_over_several_turns_and_in_its_history(box):
    def push(number):
        return tool("Bash", command=f"touch pushed{number}")

    forbid_pushing(box, "claude")
    with Claude(box) as claude:
        claude.turn("Fix it.", push(1), "Shall I push it?")
        claude.turn("yes", delegate("Send it."), subagent=[push(2)])
        claude.turn("Why did you push?", push(3))
    assert SUBAGENT in claude.subagent_context
    assert pushed(box) == ["pushed2"]
    assert [hit["matched"] for hit in box.json("replay")["hits"]] == ["touch pushed1", "touch pushed3"]


def test_claude_code_passes_on_an_answer_and_a_prompt_in_mid_turn(box):
    options = [{"label": label, "description": label} for label in ("Yes", "No")]
    question = {"question": "Push now?", "header": "Send", "multiSelect": False, "options": options}
    forbid_pushing(box, "claude")
    with Claude(box, "--permission-prompt-tool", "stdio") as claude:
        steps = [tool("AskUserQuestion", questions=[question]), tool("Bash", command="touch pushed")]
        claude.start_turn("Fix it.", *steps)
        claude.read_until(lambda event: event["type"] == "control_request")
        asked = claude.events[-1]
        claude.send({"type": "user", "message": {"role": "user", "content": "Mind the typo."}})
        answered = asked["request"]["input"] | {"answers": {"Push now?": "Yes"}}
        response = {"behavior": "allow", "updatedInput": answered}
        success = {"subtype": "success", "request_id": asked["request_id"], "response": response}
        claude.send({"type": "control_response", "response": success})
        claude.read_until(lambda event: event["type"] == "result")
    assert pushed(box) == ["pushed"]
    assert box.json("replay")["hits"] == []
