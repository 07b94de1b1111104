"""Fixtures, examples and the root's instruction files."""

import pytest

RULE = "---\npaths: src/**\n---\nKeep it short.\n"


def results(box, *paths):
    return {each["source"]: each["result"] for each in box.json("import", "--dry-run", *paths)}


@pytest.mark.parametrize(
    "path",
    [
        "test/fixtures/one/CLAUDE.md",
        "src/__fixtures__/AGENTS.md",
        "examples/shop/.claude/rules/a.md",
        "pkg/testdata/a/AGENTS.md",
        "e2e-fixtures/a/CLAUDE.md",
    ],
)
def test_a_sample_is_imported_only_when_named(box, path):
    box.commit({path: RULE})
    assert results(box) == results(box, ".") == {path: "left"}
    assert results(box, path) == results(box, path.rpartition("/")[0]) == {path: "added"}


@pytest.mark.parametrize(
    "path", ["tests/AGENTS.md", ".claude/rules/examples/a.md", "src/com/example/AGENTS.md"]
)
def test_a_rule_about_tests_or_examples_is_a_rule(box, path):
    box.commit({path: RULE})
    assert results(box) == {path: "added"}


def test_a_root_instruction_file_is_for_learn(box):
    box.commit({"CLAUDE.md": "Never push to main."})
    for said in (box.cli("import"), box.cli("import", "CLAUDE.md")):
        assert ("CLAUDE.md" in said, "`dd-hooks learn`" in said) == (True, True)
    assert box.stored() == {}
