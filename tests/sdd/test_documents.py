"""The Engram convention, through the official MCP client."""

import json
import re
import shutil
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from dd_hooks.engine.errors import Invalid
from dd_hooks.sdd import library as finding
from dd_hooks.sdd.catalogue import Filter
from dd_hooks.sdd.document import Document
from dd_hooks.sdd.keys import file_of, key_of, normalise
from dd_hooks.sdd.library import Library
from dd_hooks.sdd.writing import Writer
from tests.support.mcp_client import connected
from tests.support.sandbox import Sandbox

PHASES = ("explore", "proposal", "spec", "design", "tasks", "verify-report")


def ids(text):
    return [int(number) for number in re.findall(r"#(\d+) \(", text)]


def body(text):
    return text.split("\n\n", 1)[1]


def library_of(box):
    return Library(box.store().project, "sample", box.env)


def save(box, key, content):
    return Writer(library_of(box)).save(Document(0, key, "", content, "")).document.id


def test_the_whole_lifecycle_and_two_step_recovery(box, tools):
    tools.mem_save(topic_key="sdd-init/my-app", content="Stack", capture_prompt=False)
    saved = {}
    for phase in PHASES:
        answer = tools.mem_save(
            topic_key=f"sdd/dark/{phase}", content=f"# {phase}\n- [ ] a\n- [ ] b\n" + "x" * 900
        )
        assert "Note:" not in answer
        (saved[phase],) = ids(answer)
    tools.mem_save(topic_key="sdd/dark-v2/proposal", content="Other")
    hit = tools.mem_search(query="sdd/dark/spec", project="my-app")
    assert ids(hit) == [saved["spec"]]
    assert "mem_get_observation" in hit
    assert "x" * 400 not in hit
    for spelling in ("{}", "#{}", "obs_{}", "#obs_{}"):
        assert body(tools.mem_get_observation(id=spelling.format(saved["spec"]))).endswith("x" * 900)
    assert ids(tools.mem_search(query="sdd/dark/")) == list(saved.values())
    assert len(ids(tools.mem_search(query="sdd/*/proposal"))) == 2
    assert ids(tools.mem_search(query="sdd/dark-v2/spec")) == []
    tools.mem_update(id=saved["tasks"], content="- [x] a\n- [ ] b\n")
    assert box.json("sdd", "show", "dark") | {"artifacts": None} == {
        "change": "dark",
        "artifacts": None,
        "tasks": {"done": 1, "total": 2},
        "next_phase": "apply",
        "problems": [],
    }
    assert [version["content"][:7] for version in box.json("sdd", "history", "sdd/dark/tasks")] == [
        "# tasks",
        "- [x] a",
    ]
    report = tools.mem_save(topic_key="sdd/dark/archive-report", content=f"#obs_{saved['spec']}")
    assert f"lineage lacks these ids: explore #{saved['explore']}" in report
    again = tools.mem_save(
        topic_key=" SDD/dark/archive-report", content=" ".join(f"#{n}" for n in saved.values())
    )
    assert (ids(again), "Note:" in again) == (ids(report), False)
    assert all(row["cited"] for row in box.json("sdd", "lineage", "dark"))


def test_straying_succeeds_with_a_note_and_danger_is_refused(box, tools):
    assert "normally follows proposal, spec, design" in tools.mem_save(topic_key="sdd/a/tasks", content="t")
    assert "not one of the convention's" in tools.mem_save(topic_key="sdd/a/musings", content="t")
    for arguments, cause in [
        ({"topic_key": "sdd/../../x"}, "topic_key"),
        ({"content": "<private>open"}, "no </private>"),
        ({"content": "AKIA" + "B" * 16}, "credential"),
        ({"content": "x" * (5 * 2**20 + 1)}, "5 MiB"),
    ]:
        assert cause in tools.refusal(
            "mem_save", **{"topic_key": "sdd/a/tasks", "content": "new"} | arguments
        )
    assert "no observation #7" in tools.refusal("mem_get_observation", id=7)
    tools.mem_save(topic_key="sdd/a/spec", content="a <PRIVATE>b <private>c</private> d</private> e")
    assert box.read(".dd/artifacts/sdd/a/spec.md").endswith("+++\na [REDACTED] e")
    assert box.read(".dd/artifacts/sdd/a/tasks.md").endswith("+++\nt")


def test_notes_stay_out_of_the_repository_and_outlive_the_state_folder(box, tools):
    (note,) = ids(
        tools.mem_save(title="Retry (AND) cache", content="Retries use C++ & NEAR: jitter", project="Api")
    )
    tools.mem_save(topic_key="sdd/a/spec", content="Mine", scope="personal")
    tools.mem_session_summary(content="We shipped it")
    assert box.sh("git status --porcelain") == ""
    shutil.rmtree(box.state)
    for query in ("retry jitter", 'c++ "NEAR:', "(AND) cache*"):
        assert ids(tools.mem_search(query=query, project="api")) == [note]
    assert "another project name: Api" in tools.mem_search(query="jitter", project="web")
    assert "We shipped it" in tools.mem_context()
    assert json.loads(tools.mem_current_project())["project"] == "my project"
    tools.mem_delete(id=note)
    assert ids(tools.mem_search(query="jitter")) == []
    assert "jitter" in box.cli("sdd", "history", note)
    box.configure(share_notes=True)
    assert "in .dd/artifacts/notes/db.md" in tools.mem_save(topic_key="notes/db", content="Shared")


@settings(max_examples=40)
@given(st.text())
@example("+++\nid = 1\n+++\n---\r\nx\r\n\r")
@example("\ufeff<<<<<<< HEAD\n=======\n>>>>>>> b\n\0")
@example("é line\r\n" * 120_000)
def test_any_text_comes_back_byte_for_byte(text):
    with tempfile.TemporaryDirectory() as scratch:
        box = Sandbox(Path(scratch), git=False)
        assert library_of(box).get(save(box, "sdd/a/spec", text)).document.content == text


@given(st.text("a./\\:%@ *é", max_size=12) | st.sampled_from(["con", "a.md", "nul.txt", ".git"]))
def test_a_key_names_one_portable_file_inside_its_folder(text):
    try:
        key = normalise(f"sdd/{text}")
    except Invalid:
        return
    assert key_of(file_of(key)) == key
    assert all(re.fullmatch(r"(?!con\b|nul\b)[\w%-][\w%.-]*", part) for part in file_of(key).split("/"))


def test_two_branches_merge_and_a_fresh_clone_has_the_same_ids(box, tmp_path):
    box.commit({".dd/config.json": "{}"})
    saved = {}
    for branch in ("one", "two"):
        box.sh(f"git checkout -qb {branch} main")
        saved[branch] = save(box, f"sdd/{branch}/proposal", "a\r\nb\n")
        box.commit()
    box.sh("git merge -q one; git -c core.autocrlf=true clone -q . ../clone")
    other = Sandbox(tmp_path / "other")
    other.root = tmp_path / "clone"
    other.write(".dd/artifacts/sdd/three/spec.md", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n")
    other.write(".dd/artifacts/sdd/four/spec.md", "Written by hand")
    with connected(other) as tools:
        assert [body(tools.mem_get_observation(id=number)) for number in saved.values()] == ["a\r\nb\n"] * 2
        listing = tools.mem_search(query="sdd/")
    assert len(ids(listing)) == 3
    assert "sdd/three/spec.md has git conflict markers" in listing


def test_a_large_library_still_notices_hand_edits(box, monkeypatch):
    monkeypatch.setattr(finding, "_SMALL", 0)
    save(box, "sdd/a/spec", "apples")
    assert library_of(box).search("apples", Filter(), 5)
    box.write(".dd/artifacts/sdd/a/spec.md", "pears")
    assert [each.content for each in library_of(box).search("pears", Filter(), 5)] == ["pears"]
    for path in box.state.rglob("*.sqlite"):
        path.write_bytes(b"garbage" * 999)
    assert library_of(box).search("pears", Filter(), 5)


def test_twenty_parallel_saves_lose_nothing(box):
    with ThreadPoolExecutor(20) as pool:
        saved = list(pool.map(lambda n: save(box, f"sdd/c{n % 2}/spec", str(n)), range(20)))
    library = library_of(box)
    texts = [each.content for n in set(saved) for each in [library.get(n).document, *library.versions(n)]]
    assert sorted(map(int, texts)) == list(range(20))


def test_recovery_after_compaction_and_clear(box, tools, agent):
    assert agent.start("compact").silent
    for phase in PHASES[1:5]:
        answer = tools.mem_save(topic_key=f"sdd/größe/{phase}", content="- [x] a\n- [ ] b\n")
    response = [{"type": "text", "text": answer}]
    box.agent(subagent="helper").send(
        "PostToolUse", tool_name="mcp__engram__mem_save", tool_response=response
    )
    block = agent.start("compact").text
    for expected in (
        "Change in progress: größe",
        f"tasks #{ids(answer)[0]}",
        "1 of 2 tasks done. Next phase: apply.",
    ):
        assert expected in block
    assert (box.agent("idle").send("SessionEnd", reason="clear") + box.agent("idle2").start("clear")).silent
    agent.send("SessionEnd", reason="clear")
    assert box.agent("next").start("clear").text == block
    tools.mem_save(topic_key="sdd/größe/archive-report", content="Done")
    assert agent.start("compact").silent


def test_import_from_engram(box, tools):
    rows = [
        {"id": 1, "topic_key": "sdd/a/spec", "content": "Long... [truncated]"},
        {"id": 2, "title": "A note", "content": "Kept"},
        {"id": 3, "content": "Gone", "deleted_at": "2026-02-01 00:00:00"},
        {"id": 4, "content": "Theirs", "project": "other"},
    ]
    rows = [
        {"project": "app", "created_at": "2026-01-01 00:00:00", "updated_at": "2026-01-02 00:00:00"} | row
        for row in rows
    ]
    export = box.write("export.json", json.dumps({"observations": rows, "prompts": None}))
    assert "--project: app, other" in box.cli("import", "--engram", export, code=2)
    assert "had cut its text" in box.cli("import", "--engram", export, "--project", "app")
    assert [body(tools.mem_get_observation(id=n)) for n in (1, 2)] == ["Long... [truncated]", "Kept"]
    assert "2 present" in box.cli("import", "--engram", export, "--project", "app")
    database = sqlite3.connect(box.root / "engram.db")
    database.executescript(
        "CREATE TABLE observations (id, title, content); INSERT INTO observations VALUES (1, 't', 'c')"
    )
    database.close()
    before = (box.root / "engram.db").read_bytes()
    assert "its id was taken" in box.cli("import", "--engram", "engram.db")
    assert (box.root / "engram.db").read_bytes() == before


def test_files_named_by_hand_are_found_and_written_in_place(box, tools):
    for name in ("JIRA-12", "my change", "größe"):
        box.write(f".dd/artifacts/sdd/{name}/Proposal.md", "Mine")
    box.write(".dd/artifacts/sdd/größe/spec.txt", "Mine")
    changes = {each["change"]: each for each in box.json("sdd", "list")}
    assert [each["next_phase"] for each in changes.values()] == ["spec"] * 3
    assert "spec.txt is not read" in changes["größe"]["problems"][0]
    assert ids(tools.mem_save(topic_key="sdd/my change/proposal", content="New")) == [
        changes["my-change"]["artifacts"]["proposal"]
    ]
    assert box.read(".dd/artifacts/sdd/my change/Proposal.md").endswith("New")
    assert "sdd/JIRA-12/spec.md" in tools.mem_save(topic_key="sdd/jira-12/spec", content="New")


def test_a_change_may_be_named_by_a_number(box):
    box.write(".dd/artifacts/sdd/1234/proposal.md", "Refunds.")
    assert "proposal" in box.cli("sdd", "show", "1234")
    assert "no observation #99" in box.cli("sdd", "show", "99", code=2)
