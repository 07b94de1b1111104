"""What release 0.3 wrote: every recipe, a learned candidate, and an edit to an instruction file."""

import pytest

from tests.support.releases import unpack


@pytest.fixture(autouse=True)
def released(box):
    box.write(".git/dd-hooks-id", "0" * 32)  # by which its data folder knows the clone
    unpack(box, "0.3.0")


def test_the_store_opens_whole(box, agent):
    assert {each["id"]: each for each in box.json("list", "--all")} == box.stored()
    assert len(box.stored()) == 17
    assert [each for each in box.json("health")["findings"] if each["level"] == "error"] == []
    assert "Switch to a new branch" in agent.intend("git commit -m 'fix: a'").text
    assert "Read docs/STYLE.md first" in agent.write("web/a.html", "a").text
    assert agent.intend("cat ~/.ssh/config").decision == "ask"
    assert box.sh("git status --porcelain") == ""


def test_what_was_learned_still_waits(box):
    shown = box.cli("show", "lint/push")
    assert ("CLAUDE.md:3: Run make lint" in shown, "2 breaches" in shown) == (True, True)
    edit = box.cli("list").splitlines()[-1].split()[0]
    assert "-Prefix commands with wrap." in box.cli("show", edit)


@pytest.mark.real_process
def test_its_registrations_answer(box):
    box.sh("git rm -rq --cached .claude .codex .gemini .github .opencode .mcp.json")  # or doctor runs none
    assert sum("answers a test event" in each["message"] for each in box.json("doctor")) == 6
