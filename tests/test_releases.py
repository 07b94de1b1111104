"""What each release wrote still opens, whole. `releases/<commit>/` was written by that release's commands."""

import json
import re

import pytest

from tests.support.mcp_client import connected
from tests.support.releases import RELEASES, unpack

RELEASE = RELEASES / "89ef74e"


@pytest.fixture(autouse=True)
def released(box):
    unpack(box, RELEASE.name)


@pytest.mark.real_process
def test_the_store_opens_unchanged_and_is_delivered(box, agent):
    assert {each["id"]: each for each in box.json("list", "--all")} == box.stored()
    assert len(box.stored()) == 7
    heard = agent.read("src/pay.py")
    assert (heard.memories, "has changed" in heard.text, heard.person) == (["refunds"], False, "")
    assert "[DISPUTED]" in agent.intend("git push --force").text
    assert agent.write("src/new.py", "print(1)").decision == "deny"
    assert box.sh("git status --porcelain") == ""


def test_evidence_that_was_migrated_as_a_file_blocks_no_edit(box):
    box.cli("edit", "migrated", "--not-derivable", "Only we know.")
    assert box.stored()["migrated"]["evidence"][0]["path"] == "npm test"


def test_artifacts_notes_and_history_keep_their_ids_and_texts(box):
    files = [file for file in RELEASE.rglob("*.md") if "history" not in file.parts]
    assert len(files) == 5
    with connected(box) as tools:
        for file in files:
            _, front_matter, text = file.read_bytes().decode().split("+++\n")
            assert tools.mem_get_observation(id=re.search(r"id = (\d+)", front_matter)[1]).endswith(text)
        assert "Kafka" in tools.mem_search(query="queue")
    history = box.json("sdd", "history", "sdd/cart/tasks")
    assert [version["content"] for version in history] == ["- [ ] one\n", "- [x] one\n"]


def test_registrations_still_work_and_doctor_says_when_to_renew_them(box):
    box.sh("git rm -rq --cached .claude .codex .gemini .mcp.json")  # or doctor would not run them
    verdicts = box.json("doctor")
    assert sum("answers a test event" in verdict["message"] for verdict in verdicts) == 4
    assert "differs from what `init` writes" in json.dumps(verdicts)
    for flags in (["--shared"], [], ["--host", "codex"], ["--host", "gemini"]):
        box.cli("init", *flags)
    assert {verdict["level"] for verdict in box.json("doctor")} == {"ok"}
