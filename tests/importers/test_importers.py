"""Rule files and v1 stores."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dd_hooks.importers import front_matter
from dd_hooks.importers.sections import pieces


@pytest.mark.parametrize(
    "typed",
    [
        "globs: **/*.{ts,tsx}, docs/**",
        "globs:**/*.{ts,tsx},docs/**  # why",
        "globs: '**/*.{ts,tsx}, docs/**'",
        'globs: ["**/*.{ts,tsx}", "docs/**"]',
        "globs: [**/*.{ts,tsx}, docs/**]",
        'globs: "**/*.{ts,tsx}", "docs/**"',
        "globs:\n  - **/*.{ts,tsx}\n  - docs/**",
        "description: A: b\nGlobs:\n- '**/*.{ts,tsx}'\n- docs/**\nalwaysApply: false",
    ],
)
def test_every_spelling_of_a_list_of_globs(typed):
    fields, body = front_matter.split(f"---\n{typed}\n---\nText\n")
    assert (front_matter.globs(fields["globs"]), body.strip()) == (["**/*.{ts,tsx}", "docs/**"], "Text")


@given(
    st.lists(st.sampled_from(["# A\n", "\n", "word ", "```\n", "x" * 70, "line\n"]), max_size=40).map("".join)
)
def test_splitting_cuts_nothing(text):
    parts = pieces(text, 50)
    assert all(len(part) <= 50 for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_a_nested_rule_speaks_for_its_own_folder(box):
    box.write(".gitignore", "vendor/\n")
    for folder in ("api", "vendor"):
        box.write(f"{folder}/.cursor/rules/sql.mdc", "---\nglobs: *.sql, api/db/**\n---\nName constraints.\n")
    box.cli("import")
    assert [each["triggers"][0]["paths"] for each in box.stored().values()] == [["api/**/*.sql", "api/db/**"]]


def test_rule_files_become_candidates_once(box):
    sections = [f"## {name}\n\n{name * 300}\n" for name in ("One", "Two")]
    box.write(
        ".cursor/rules/sql.mdc", "\ufeff---\r\nglobs: *.sql, !*.gen.sql\r\n---\r\n# SQL\n" + "".join(sections)
    )
    box.write(".claude/rules/web/api.md", "---\npaths:\n  - src/api/**\n---\nValidate input.")
    box.write(".claude/rules/always.md", "Be brief.")
    box.write(".github/instructions/all.instructions.md", "---\napplyTo: '**'\n---\nBe kind.")
    box.write(".github/instructions/empty.instructions.md", "---\napplyTo: a\n---\n")
    assert [each["result"] for each in box.json("import", "--dry-run")] == [
        "left",
        "added",
        "added",
        "left",
        "skipped",
    ]
    assert box.stored() == {}
    box.cli("import")
    stored = {each["title"]: each for each in box.stored().values()}
    assert sorted(stored) == ["SQL (1 of 2)", "SQL (2 of 2): Two", "api"]
    assert {(each["status"], each["not_derivable"]) for each in stored.values()} == {("candidate", "")}
    (trigger,) = stored["SQL (1 of 2)"]["triggers"]
    assert (trigger["paths"], trigger["not_paths"]) == (["**/*.sql"], ["**/*.gen.sql"])
    assert "not_derivable" in box.cli("accept", stored["api"]["id"], code=2)
    box.cli("reject", stored["api"]["id"])
    assert "added" not in box.cli("import")
    assert len(box.stored()) == 3


def atom(name, **fields):
    return {
        "schema_version": 7,
        "id": name,
        "title": name,
        "topic_key": f"db/{name}",
        "memory_type": "lesson",
        "lifecycle_state": "active",
        "behavior_delta": f"Body<{name}>",
        "anchors": {"files": ["src/**"]},
        **fields,
    }


def test_migrate(box, agent):
    whole = atom(
        "whole",
        why="Because. " * 300,
        alternatives=["Wait"],
        anchors={"keywords": ["pool"], "not_when": ["swimming"]},
        applies_to={"files": ["src/**"]},
        evidence_refs=[
            {"source_type": "diff", "source_ref": "a.py", "summary": "s"},
            {"source_type": "user_statement", "source_ref": "r", "summary": "t"},
        ],
        evidence_state={"artifacts": [{"source_ref": "a.py", "hash": "ab"}]},
        trigger="when pooling",
    )
    for path, fields in {
        "atoms/db/whole": whole,
        "atoms/db/bare": atom("bare", anchors=None, memory_type="claim"),
        "archive/no": atom("no", lifecycle_state="rejected"),
        "legacy/old": atom("old-0123456789", lifecycle_state="legacy", topic_key="db/whole"),
        "atoms/broken": atom("broken", memory_type="hunch"),
    }.items():
        box.write(f".dd/{path}.json", json.dumps(fields))
    assert "broken.json: memory_type: should be" in box.cli("migrate", code=1)
    stored = box.stored()
    assert {name: (each["kind"], each["status"], each["topic"]) for name, each in stored.items()} == {
        "whole": ("trap", "active", "db/whole"),
        "bare": ("fact", "candidate", "db/bare"),
        "no": ("trap", "archived", "db/no"),
        "old-0123456789": ("failed_approach", "active", "db/whole-abandoned-old-0123"),
    }
    assert stored["whole"]["triggers"][1] == {
        "on": ["prompt", "search"],
        "keywords": ["pool"],
        "not": ["swimming"],
    }
    assert stored["whole"]["evidence"] == [
        {"type": "file", "path": "a.py", "sha256": "ab", "summary": "s"},
        {"type": "correction", "ref": "r", "summary": "t"},
    ]
    assert stored["whole"]["review"] == {
        "migrated": True,
        "issues": ["not_derivable_missing"],
        "v1": {"trigger": "when pooling"},
    }
    assert stored["whole"]["body"].endswith("Alternatives:\n- Wait")
    assert agent.read("src/a.py").memories == ["whole", "old-0123456789"]
    box.cli("migrate", code=1)
    assert box.stored() == stored


def imported(box, path, front_matter):
    box.write(path, f"---\n{front_matter}\n---\nBody<rule>" if front_matter else "Body<rule>")
    (result,) = box.json("import")
    for name, fields in box.stored().items():
        box.write(
            f".dd/memories/{name}.json", json.dumps(fields | {"status": "active", "not_derivable": "x"})
        )
    return result


@pytest.mark.parametrize(
    ("path", "front_matter", "loaded", "others"),
    [
        (".claude/rules/r.md", 'paths: "*.[jt]s"', "a.js x/a.ts", "a.cs"),
        (".claude/rules/r.md", "paths: src/api", "src/api src/api/a/b", "x/src/api/a"),
        (".claude/rules/r.md", "paths: api/**", "api/a x/api/a", "apis/a"),
        (".claude/rules/r.md", "paths: '/app/\\[id\\]/*.ts'", "app/[id]/a.ts", "app/i/a.ts"),
        ("src/core/.cursor/rules/r/RULE.md", "globs: **/core/**/*.ts", "src/core/a.ts", "core/a.ts"),
        (".github/instructions/r.instructions.md", "applyTo: '*.[ch]'", "a.c", "x/a.c"),
        (".kiro/steering/r.md", "inclusion: fileMatch\nfileMatchPattern: ['src/**']", "src/a", "a"),
        ("web/AGENTS.md", "", "web/a/b", "a"),
    ],
)
def test_a_rule_fires_where_its_tool_loads_it(box, path, front_matter, loaded, others):
    imported(box, path, front_matter)
    fired = [name for name in f"{loaded} {others}".split() if box.agent(name).read(name).memories]
    assert fired == loaded.split()


@pytest.mark.parametrize(
    ("path", "front_matter", "reason"),
    [
        (".kiro/steering/r.md", "inclusion: manual\nfileMatchPattern: a", "inclusion is manual"),
        (".claude/rules/r.md", "globs: a", "ignores its `globs`"),
        (".claude/rules/r.md", "paths: '[!a]'", "class"),
        (".claude/hookify.a.local.md", "event: stop\npattern: .*", "its event is stop"),
        (".claude/hookify.a.local.md", "event: file\nconditions: []", "its conditions should be a list"),
        (".claude/hookify.a.local.md", "event: bash\npattern: (", "not a Python regular expression"),
    ],
)
def test_what_is_left_out_gets_a_true_reason(box, path, front_matter, reason):
    assert reason in imported(box, path, front_matter)["detail"]


def test_hookify_rules_become_checks(box, agent):
    conditions = (
        "conditions:\n  - field: file_path\n    operator: regex_match\n    pattern: \\.tsx?$\n"
        "  - field: new_text\n    operator: contains\n    pattern: console.log("
    )
    box.write(".claude/hookify.log.local.md", f"---\nevent: file\n{conditions}\n---\nNo logging.")
    box.write(
        ".claude/hookify.rm.local.md", "---\nevent: bash\naction: block\npattern: rm\\s+-rf\n---\nCareful."
    )
    box.cli("import")
    for name in box.stored():
        box.cli("edit", name, "--not-derivable", "x")
        box.cli("accept", name)
    assert agent.intend("RM  -rf a").decision == "deny"
    assert [agent.write(name, "console.log(1)").places for name in ("a.tsx", "a.js")] == [["a.tsx:1"], []]


def test_a_mirrored_rule_is_one_candidate_and_links_stay_inside(box):
    box.write("shared/r.md", "---\npaths: src/**\n---\nMind the gap.\n")
    box.write(".cursor/rules/r.mdc", "---\r\nglobs: src/**\r\n---\r\n\r\nMind the gap.")
    box.sh("mkdir -p .claude/rules; cd .claude/rules; ln -s ../../shared team; ln -s . loop; ln -s ~ away")
    results = {each["source"]: each["result"] for each in box.json("import")}
    assert results == {
        ".claude/rules/away": "skipped",
        ".claude/rules/team/r.md": "added",
        ".cursor/rules/r.mdc": "left",
    }


def test_migrate_brings_no_credential_into_git(box):
    box.write(".dd/atoms/db/key.json", json.dumps(atom("key", behavior_delta="Use ghp_" + "a1" * 18)))
    assert "looks like a credential" in box.cli("migrate", code=1)
    box.commit()  # now it is there already
    box.cli("migrate")
    assert list(box.stored()) == ["key"]


def hookify_rule(box, name, fields):
    box.write(
        f".claude/hookify.{name}.local.md", f"---\nname: {name}\n{fields}\naction: block\n---\nDo not.\n"
    )


def test_a_comment_is_no_part_of_hookifys_pattern(box):
    hookify_rule(box, "a", "event: bash\npattern: npm publish|yarn publish\n# agreed in March")
    (imported,) = box.json("import")
    assert imported["memories"][0]["check"]["if_command"] == "(?i)npm publish|yarn publish"


def test_a_hookify_rule_whose_pattern_changed_is_imported_again(box):
    results = []
    for pattern in ("npm publish", "npm publish", "yarn publish"):
        hookify_rule(box, "a", f"event: bash\npattern: {pattern}")
        results += [each["result"] for each in box.json("import")]
    assert results == ["added", "present", "added"]
    assert len({fields["topic"] for fields in box.stored().values()}) == 1


def test_hookify_rules_on_two_events_are_two_rules(box):
    for event in ("bash", "file"):
        hookify_rule(box, event, f"event: {event}\npattern: prod-db")
    assert [each["result"] for each in box.json("import")] == ["added", "added"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/rules/AGENTS.md", "Test each rule.\n"),
        ("api/AGENTS.md", "Add it:\n\n```yaml\npaths:\n  /a: {}\n```\n"),
    ],
)
def test_a_folders_instructions_need_no_paths(box, path, text):
    box.commit({path: text})
    assert [each["result"] for each in box.json("import")] == ["added"]


def test_a_rule_that_was_changed_back_is_said_to_be_superseded(box):
    for pattern in ("npm publish", "yarn publish"):
        hookify_rule(box, "a", f"event: bash\npattern: {pattern}")
        (imported,) = box.json("import")[0]["memories"]
        box.cli("edit", imported["id"], "--not-derivable", "Team policy.")
        box.cli("accept", imported["id"])
    hookify_rule(box, "a", "event: bash\npattern: npm publish")
    (former,) = [name for name, fields in box.stored().items() if fields["status"] == "superseded"]
    assert f"dd-hooks restore {former[:8]}" in box.cli("import")
