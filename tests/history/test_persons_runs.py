"""A command that the person ran is kept with its output, and is no deed of the agent's."""

import json

import pytest

from tests.history.reading import history_of, records
from tests.history.writing import Claude, event, rollout

FAILING = "--- FAIL: TestPay (0.1s)"


def in_claude(box, output, _status):
    claude = Claude(box).says("<bash-input>go test</bash-input>")
    return claude.says(f"<bash-stdout>{output}</bash-stdout><bash-stderr></bash-stderr>").text


def codex_message(output, status):
    result = f"<result>\nExit code: {status}\nDuration: 0.1 seconds\nOutput:\n{output}\n</result>"
    text = f"<user_shell_command>\n<command>\ngo test\n</command>\n{result}\n</user_shell_command>"
    return "response_item", {"type": "message", "role": "user", "content": [{"text": text}]}


def in_codex(box, output, status):
    return rollout(box, codex_message(output, status))


def in_codex_with_an_item(box, output, status):
    item = {"type": "CommandExecution", "id": "1", "source": "user_shell", "exit_code": status}
    item |= {"command": ["bash", "-lc", "go test"], "aggregated_output": output}
    return rollout(box, event("item_completed", item=item), codex_message(output, status))


def in_gemini(_box, output, status):
    result = f"Command exited with code {status}.\n{output}" if status else output
    text = "I ran the following shell command:\n```sh\ngo test\n```\n\n"
    text += f"This produced the following result:\n```\n{result}\n```"
    lines = [{"sessionId": "s", "projectHash": "0"}, {"id": "1", "type": "user", "content": [{"text": text}]}]
    return "\n".join(map(json.dumps, lines))


def in_opencode(box, output, _status):
    note = {"type": "text", "synthetic": True, "text": "The following tool was executed by the user"}
    state = {"status": "completed", "input": {"command": "go test"}, "output": output}
    lines = [
        {"type": "opencode.session", "id": "s", "directory": str(box.root)},
        {"message": {"role": "user"}, "part": note},
        {"message": {"role": "assistant"}, "part": {"type": "tool", "tool": "bash", "state": state}},
    ]
    return "\n".join(map(json.dumps, lines))


@pytest.mark.parametrize("written", [in_claude, in_codex, in_codex_with_an_item, in_gemini, in_opencode])
@pytest.mark.parametrize(("output", "status"), [("ok shop", 0), (FAILING, 1)])
def test_it_is_one_event_that_says_whose_it_is(box, written, output, status):
    box.write("talk.jsonl", written(box, output, status))
    with history_of(box, "talk.jsonl") as history:
        (only,) = [each for step in history.steps(history.conversations[0]) for each in step.events()]
        assert history.prompts() == []
    assert (only.moment, only.by_person, only.call.command) == ("after", True, "go test")
    assert only.call.failed == bool(status)
    assert output in only.call.output[0]


def test_it_breaks_no_rule_and_is_shown_as_the_persons(box):
    box.remember("m", check={"before": ["git push"], "unless_ran": ["npm test"], "say": "Test first."})
    claude = Claude(box).says("Go.").replies().says("<bash-input>git push origin mine</bash-input>")
    claude.says("<bash-stdout>Private</bash-stdout><bash-stderr></bash-stderr>").save()
    assert box.json("replay")["hits"] == []
    assert box.json("history")["commands"] == []
    assert [each.text for each in records(box) if each.by_person] == ["git push origin mine", "Private"]
    claude.says("Again.").runs("git push").save()
    assert len(box.json("replay")["hits"]) == 1


def test_a_protected_file_that_the_person_printed_is_withheld(box):
    box.remember("m", check={"if_touched": ["vault/**"], "on": ["read"], "say": "Keep out."})
    claude = Claude(box).says("<bash-input>cat vault/plan.txt</bash-input>")
    claude.says("<bash-stdout>Buy the bakery</bash-stdout><bash-stderr></bash-stderr>").save()
    assert len(box.json("history", "search", "bakery")) == 1
    assert box.json("history", "search", "bakery", "--withhold") == []
