"""A file says what happened, holds nothing private, and changes only where it is asked to."""

import json

import pytest

from dd_hooks.health.upkeep import _protection
from tests.support.sandbox import no_force, on, proposal

SECRET = 'a <private why="x">hunter</private> b'
ADD = ("add", "--title", "T", "--body", "B", "--not-derivable", "N", "--path", "a")
ATOM = {
    "id": "old",
    "title": "Restart",
    "topic_key": "ops/restart",
    "memory_type": "procedure",
    "behavior_delta": "Log in.",
    "anchors": {"files": ["src/**"]},
    "lifecycle_state": "active",
}


def test_private_text_reaches_git_by_no_way_of_saving(box, tools):
    box.remember("m")
    box.write(
        ".cursor/rules/r.mdc", f"---\nglobs: src/*\n---\n<private>\n# hunter\n{'x ' * 900}</private>Rule"
    )
    box.write(".dd/atoms/old.json", json.dumps(ATOM | {"why": SECRET}))
    box.cli(*ADD, "--title", SECRET)
    box.cli("edit", "m", "--body", SECRET)
    box.cli("dispute", "m", "--reason", SECRET)
    box.cli("archive", "m", "--reason", SECRET)
    box.cli("import")
    box.cli("migrate")
    tools.memory_propose(**proposal("p", evidence=[{"type": "note", "summary": SECRET}]))
    tools.mem_save(topic_key="sdd/<private>hunter</private>/spec", content=SECRET)
    assert "<private>" in box.cli(*ADD, "--keyword", SECRET, code=2)
    assert len(box.stored()) == 5
    assert box.sh("find .dd | grep hunter; grep -r hunter .dd/memories .dd/artifacts; true") == ""


@pytest.mark.parametrize("variable", ["CLAUDECODE", "GEMINI_CLI", "CODEX_THREAD_ID"])
def test_what_an_agent_does_in_its_shell_is_recorded_as_the_agents(box, variable):
    box.remember("m", origin="model_initiated")
    for command in (
        ("dispute", "m", "--reason", "Wrong"),
        ("edit", "m", "--body", "New"),
        (*ADD, "--candidate"),
    ):
        box.cli(*command, **{variable: "1"})
    assert box.stored()["m"]["review"]["disputes"][0]["by"] == "agent"
    assert {each["origin"] for each in box.stored().values()} == {"model_initiated"}


def test_an_edit_changes_only_what_was_asked(box):
    box.write("logo.png", b"\0\r\n")
    evidence = [{"sha256": "0" * 64, "summary": "s", "path": "logo.png", "type": "file"}]
    box.remember(
        "m",
        on("read", "a"),
        kind="Trap",
        origin="model_initiated",
        evidence=evidence,
        check=no_force(on="run"),
    )
    original = box.read(".dd/memories/m.json").splitlines()

    def changed():
        lines = zip(original, box.read(".dd/memories/m.json").splitlines(), strict=True)
        return [new.split('"')[1] for old, new in lines if old != new]

    box.cli("edit", "m", "--rehash")
    assert changed() == ["sha256"]
    assert box.stored()["m"]["evidence"][0]["sha256"] == box.sh("sha256sum logo.png")[:64]
    box.cli("edit", "m", "--topic", "a/b")
    assert changed() == ["topic", "sha256"]
    box.cli("edit", "m", "--title", "Mine")
    assert changed() == ["topic", "title", "sha256", "origin"]
    box.cli("archive", "m")
    assert box.stored()["m"]["check"]["on"] == "run"


def test_only_what_a_person_wrote_is_called_so(box):
    box.write(".cursor/rules/r.mdc", "---\nglobs: src/*\n---\nRule")
    box.write(".dd/atoms/old.json", json.dumps(ATOM))
    for command in (ADD, ["import"], ["migrate"]):
        box.cli(*command)
    assert sorted(map(_protection, box.store().summaries())) == [
        "a person wrote it",
        "it was imported",
        "it was migrated",
    ]


def test_migration_keeps_the_meaning_and_names_what_it_leaves(box):
    extras = {
        "lifecycle_state": "legacy",
        "legacy_reason": "The supervisor does it.",
        "review": {"accepted": {"by": "person", "at": "2026-01-01"}},
        "evidence_refs": [{"source_type": "test_log", "source_ref": "npm test", "summary": "Passed"}],
        "trigger": "when it hangs",
        "assumptions": [],
        "confidence": 0.4,
    }
    box.write(".dd/legacy/old.json", json.dumps(ATOM | extras))
    box.write(".dd/relations/r.json", "{}")
    assert "dd-hooks migrate" in box.cli("doctor", code=1)
    assert [(each["source"], each["result"]) for each in box.json("migrate")][1] == (".dd/relations/", "left")
    assert "dd-hooks migrate" not in box.cli("doctor", code=1)
    old = box.stored()["old"]
    assert old["body"] == "This practice was abandoned. The supervisor does it.\n\nIt was: Log in."
    assert old["evidence"] == [{"type": "note", "summary": "Passed (npm test)"}]
    assert (old["review"]["accepted"]["by"], old["review"]["v1"]) == ("person", {"trigger": "when it hangs"})


@pytest.mark.parametrize("path", ["team/m.json", "m.json.txt", "m.toml"])
def test_a_file_that_is_not_read_is_named(box, agent, path):
    box.write(f".dd/memories/{path}", "{}")
    box.write(".dd/memories/README.md", "About")
    assert [each["code"] for each in box.json("health")["findings"]] == ["not_read"]
    assert path.partition("/")[0] in agent.prompt().person
