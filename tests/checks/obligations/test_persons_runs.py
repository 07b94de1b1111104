"""A command that the person runs in the client counts, though only the transcript shows it."""

import json
from datetime import UTC, datetime

import pytest

from tests.checks.obligations.pushing import RED, is_paused


def as_claude_records(command, output):
    texts = [f"<bash-input>{command}</bash-input>", f"<bash-stdout>{output}</bash-stdout>"]
    return [{"type": "user", "message": {"role": "user", "content": text}} for text in texts]


def as_codex_records(command, output):
    result = f"Exit code: {int(output == RED)}\nDuration: 0.1 seconds\nOutput:\n{output}"
    text = f"<user_shell_command>\n<command>\n{command}\n</command>\n<result>\n{result}\n</result>\n"
    content = [{"type": "input_text", "text": f"{text}</user_shell_command>"}]
    return [{"type": "response_item", "payload": {"type": "message", "role": "user", "content": content}}]


@pytest.fixture(params=[as_claude_records, as_codex_records])
def person_runs(box, agent, request):
    transcript = box.write(box.home / "transcript.jsonl", 'cut off "<bash-\n')
    payload = agent.payload
    agent.payload = lambda event, **fields: payload(event, transcript_path=str(transcript), **fields)

    def run(command, output=""):
        with transcript.open("a") as file:
            for line in request.param(command, output):
                print(json.dumps({**line, "timestamp": datetime.now(UTC).isoformat()}), file=file)

    return run


@pytest.mark.parametrize(
    ("command", "output", "settles"),
    [("make lint", "ok", True), ("make lint", RED, False), ("git status", "", False)],
)
def test_a_passing_run_settles_the_debt(agent, person_runs, command, output, settles):
    agent.write("a.go", "two\n")
    person_runs(command, output)
    assert agent.stop().silent == settles
    assert is_paused(agent) != settles


def test_it_has_not_seen_later_work(agent, person_runs):
    agent.write("a.go", "two\n")
    person_runs("make lint")
    agent.write("b.go", "two\n")
    assert "You changed b.go." in agent.intend("git push").text


def test_an_earlier_failure_does_not_undo_the_agents_run(agent, person_runs):
    agent.write("a.go", "two\n")
    person_runs("make lint", RED)
    agent.pretend("make lint")
    assert not is_paused(agent)
