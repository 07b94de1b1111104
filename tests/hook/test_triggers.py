"""What fires a memory, through the real entry point."""

import pytest

from tests.support.sandbox import on


def test_kinds_are_labelled_and_ordered_and_only_live_memories_arrive(box, agent):
    for kind in ("fact", "procedure", "failed_approach", "decision", "trap"):
        box.remember(kind, on("read", "**"), kind=kind)
    box.remember("exact", on("read", "src/a.py"), kind="fact", status="contested")
    for status in ("candidate", "superseded", "archived"):
        box.remember(status, on("read", "**"), status=status)
    headings = [line for line in agent.read("src/a.py").text.splitlines() if line.startswith("[")]
    assert headings == [
        "[TRAP] About trap",
        "[DECISION] About decision",
        "[ABANDONED] About failed_approach",
        "[PROCEDURE] About procedure",
        "[FACT] [DISPUTED] About exact",
        "[FACT] About fact",
    ]


def test_every_field_of_a_clause_must_match(box, agent):
    box.remember("m", on("edit", "tests/**", symbols=["openStore"], not_paths=["**/fixtures/**"]))
    box.commit(dict.fromkeys(["src/a.js", "tests/a.js", "tests/fixtures/a.js"], "old"))
    assert agent.edit("src/a.js", "old", "openStore()").silent
    assert agent.edit("tests/fixtures/a.js", "old", "openStore()").silent
    assert agent.edit("tests/a.js", "old", "reopenStore()").silent
    assert agent.edit("tests/a.js", "reopenStore", "openStore").memories == ["m"]


def test_a_write_is_also_an_edit_only_when_the_file_exists(box, agent):
    box.remember("m", on("edit", "*.py"))
    assert agent.write("a.py", "1").silent
    assert agent.write("a.py", "2").memories == ["m"]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("See `db/schema.sql:12`.", ["named"]),
        ("See [it](db/schema.sql).", ["named"]),
        ("See @db/schema.sql, please", ["attached", "named"]),
        ('See @"db/old schema.sql"', ["attached", "named"]),
        ("Tidy db/", ["named"]),
        ("See db/missing.sql and the db", []),
        ("<task-notification>db/schema.sql</task-notification>", []),
    ],
)
def test_paths_in_a_prompt(box, agent, prompt, expected):
    box.remember("named", on("prompt", "db/**"))
    box.remember("attached", on("read", "db/**"))
    box.commit({"db/schema.sql": "", "db/old schema.sql": ""})
    assert sorted(agent.prompt(prompt).memories) == expected


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Grep", {"pattern": "x", "path": "src/db"}, ["db"]),
        ("Grep", {"pattern": "x", "path": "src"}, []),
        ("Grep", {"pattern": "x"}, []),
        ("Glob", {"pattern": "src/db/**/*.py"}, ["db"]),
        ("Glob", {"pattern": "db/*.py", "path": "src"}, ["db"]),
        ("MultiEdit", {"file_path": "a.py", "edits": [{"old_string": "load()", "new_string": ""}]}, ["load"]),
        ("NotebookEdit", {"notebook_path": "a.ipynb", "new_source": "load()"}, ["load"]),
        ("Edit", {"file_path": "../outside.py", "old_string": "", "new_string": "load()"}, []),
        ("PowerShell", {"command": "cd web; & npm.cmd test # publish"}, ["test"]),
        ("PowerShell", {"command": "Write-Host 'npm test'"}, []),
    ],
)
def test_other_tools(box, agent, tool, arguments, expected):
    box.remember("db", on("search", "src/db/**"))
    box.remember("load", on("edit", symbols=["load"]))
    box.remember("test", on("run", commands=["npm test", "publish"]))
    box.write("src/db/a.py", "")
    assert agent.begin(tool, **arguments)[0].memories == expected


def test_a_run_has_the_paths_among_its_arguments(box, agent):
    box.remember("m", on("run", "tests/db/**", commands=["pytest"]))
    box.write("tests/db/test_a.py", "")
    assert agent.intend("pytest tests/web; git add tests/db/test_a.py").silent
    assert agent.intend("cd tests && python -m pytest db/test_a.py::test_one").memories == ["m"]


def test_a_link_is_known_by_both_its_names_but_never_leads_outside(box, agent):
    box.remember("link", on("read", "CLAUDE.md"))
    box.remember("target", on("read", "AGENTS.md"))
    box.remember("outside", on("read", "away/**"))
    box.sh("touch AGENTS.md; ln -s AGENTS.md CLAUDE.md; ln -s ../home away")
    assert sorted(agent.read("CLAUDE.md").memories) == ["link", "target"]
    assert agent.read("away/x").silent


def test_the_project_is_found_from_a_subfolder_and_not_past_the_git_root(box):
    box.remember("m", on("read", "**"))
    box.sh("mkdir -p api clone && git init -q clone")
    assert box.agent(cwd="clone", CLAUDE_PROJECT_DIR=str(box.root / "clone")).read("a").silent
    assert box.agent(cwd="api", CLAUDE_PROJECT_DIR=str(box.root / "api")).read("a").memories == ["m"]


def test_a_worktree_uses_its_own_store_and_paths(box, agent):
    box.remember("both", on("read", "src/**"))
    box.commit()
    box.sh("git worktree add -q .claude/worktrees/w")
    box.remember("main", on("read", "src/**"))
    assert box.agent(cwd=".claude/worktrees/w").read("src/a.py").memories == ["both"]
    assert agent.read("src/a.py").memories == ["main"]


def test_two_live_memories_on_a_topic_are_disputed_unless_one_replaces_the_other(box, agent):
    box.remember("ours", on("read", "a"), topic="db/pool")
    box.remember("theirs", on("read", "a"), topic="db/pool")
    box.remember("old", on("read", "b"), topic="db/size")
    box.remember("new", on("read", "b"), topic="db/size", replaces="old")
    assert agent.read("a").text.count("[DISPUTED]") == 2
    heard = agent.read("b")
    assert heard.memories == ["new"]
    assert "[DISPUTED]" not in heard.text
