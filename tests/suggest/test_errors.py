"""Failures that the same small change mends."""

import pytest

from tests.support.transcripts import bash, claude_transcript, edit

ERROR = "Error: /home/someone/.cache/x: the toolchain is not trusted"
FAILS = bash("make docs", ERROR, failed=True)


@pytest.mark.parametrize("failure", [FAILS, bash("make docs | tail", ERROR)], ids=["status", "piped"])
def test_a_setting_that_mends_it_arrives_with_the_error(box, leads, failure):
    for _ in range(2):
        claude_transcript(
            box, failure, bash("cat log", "fatal: only a file says this"), bash("TRUST=1 make docs")
        )
    (lead,) = leads()
    assert lead["draft"]["triggers"] == [{"on": ["output"], "keywords": ["the toolchain is not trusted"]}]
    assert "`TRUST=1`" in lead["draft"]["body"]
    assert "someone" not in str(lead["draft"])
    assert lead["trial"] == "would have been delivered in 2 of 2 conversations"


@pytest.mark.parametrize(
    ("wrong", "right", "title"),
    [
        ("rtk bun run test", "bun run test", "Run `bun`, not `rtk bun`"),
        ("pytest -q", "uv run pytest -q", "Run `uv run pytest`, not `pytest`"),
    ],
)
def test_a_way_to_start_it_that_never_works_is_paused(box, leads, agent, wrong, right, title):
    for _ in range(2):
        claude_transcript(box, bash(wrong, ERROR, failed=True), bash(right))
    (lead,) = leads("--add")
    assert (lead["title"], lead["trial"]) == (title, "would have paused 2 calls")
    box.cli("accept", lead["draft"]["topic"])
    assert agent.intend(right).silent
    assert agent.intend(wrong).decision == "deny"


def test_a_way_that_works_for_some_is_not_paused(box, leads):
    for _ in range(2):
        claude_transcript(box, bash("pytest", ERROR, failed=True), bash("uv run pytest"))
    claude_transcript(box, bash("pytest"))
    (lead,) = leads()
    assert "check" not in lead["draft"]


@pytest.mark.parametrize(
    "steps",
    [
        [bash("make docs", ERROR), bash("TRUST=1 make docs")],
        [bash("make docs | tail", f"{ERROR}\n12 pass"), bash("TRUST=1 make docs")],
        [bash("tool --help", "  --strict  exit with an error if the file is invalid"), bash("tool --strict")],
        [FAILS],
        [FAILS, bash("make lint")],
        [FAILS, edit("a.py"), bash("TRUST=1 make docs")],
        [FAILS, bash("npm install"), bash("TRUST=1 make docs")],
        [FAILS, bash("TRUST=/home/someone make docs")],
        [FAILS, bash("make docs --ignore-errors")],
        [FAILS, bash("sudo make docs")],
        [bash("git commit", ERROR, failed=True), bash("LEFTHOOK=0 git commit")],
    ],
    ids=[
        "it passed",
        "a mock's message",
        "help",
        "no remedy",
        "another command",
        "the code was mended",
        "something else mended it",
        "a private value",
        "it was only silenced",
        "as root",
        "round a git hook",
    ],
)
def test_without_a_failure_and_its_remedy_there_is_no_lead(box, leads, steps):
    for _ in range(3):
        claude_transcript(box, *steps)
    assert leads() == []
