"""`check`, for people and CI."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from tests.client.claude import installed
from tests.support.sandbox import DD_HOOKS, REPOSITORY, no_print

OLD = "import os\nimport sys\nprint('old')\n"


@pytest.fixture(autouse=True)
def checked(box):
    box.remember("logging", check=no_print(say="Use the logger,\n100%."))
    box.write("src/a.py", OLD)


def places(box, *flags, code=1):
    return [f"{each['path']}:{each['line']}" for each in box.json("check", *flags, code=code)["violations"]]


def test_base_reports_what_the_branch_introduced_with_renames_followed(box):
    box.commit({"src/fixed.py": "print(1)\n"})
    box.sh("git checkout -qb work; git mv src/a.py src/b.py")
    box.commit({"src/b.py": "print(0)\n" + OLD})
    box.sh("git checkout -q main; : > src/fixed.py; git commit -qam Fix; git checkout -q work")
    box.write("src/new.py", "print(1)\n" * 3)
    assert places(box, "--base", "main") == ["src/b.py:1", "src/new.py:1", "src/new.py:2", "src/new.py:3"]


def test_staged_looks_at_the_staging_area_even_before_the_first_commit(box):
    assert places(box, "--staged", code=0) == []
    box.sh("git add -A; : > src/a.py")
    assert box.cli("check", "--staged", code=1) == "src/a.py:3: Use the logger, 100%.\n"


def test_what_cannot_be_checked_exits_2(box):
    box.commit()
    assert "--base" in box.cli("check", "--base", "nowhere", code=2)
    box.remember("bad", check=no_print(if_content="("))
    assert "bad.json: its check is left out" in box.cli("check", code=2)


def test_github_and_sarif(box):
    box.sh("mv src/a.py 'src/a, b.py'")
    annotation = "::error file=src/a%2C b.py,line=3,title=About logging::Use the logger,%0A100%25.\n"
    assert box.cli("check", "--format", "github", code=1) == annotation
    report = json.loads(box.cli("check", "--format", "sarif", code=1))
    jsonschema.validate(
        report,
        json.loads(Path(installed("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0*.json")).read_bytes()),
    )
    place = report["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
    assert place == {"artifactLocation": {"uri": "src/a%2C%20b.py"}, "region": {"startLine": 3}}


def test_the_real_pre_commit_blocks_an_added_violation_and_passes_a_moved_one(box):
    """The shipped hook, run from this environment so that pre-commit has nothing to download."""
    (hook,) = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    box.commit(
        {
            ".pre-commit-config.yaml": json.dumps(
                {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
            )
        }
    )
    box.put_on_path(Path(DD_HOOKS).parent)
    box.sh(f"pre-commit validate-manifest {REPOSITORY}/.pre-commit-hooks.yaml && pre-commit install")
    box.write("src/a.py", "  print('old')\nimport os\nimport sys\n")
    box.sh("git commit -qam Move")
    box.write("src/a.py", OLD + "print(2)\n")
    blocked = box.run(["git", "commit", "-qam", "Add"])
    assert blocked.returncode == 1
    assert "src/a.py:4: Use the logger" in blocked.stderr


@pytest.mark.parametrize("bring", ["merge --no-commit --no-ff theirs", "cherry-pick theirs"])
def test_the_other_sides_lines_are_not_the_committers(box, bring):
    box.commit({"note": "base"})
    box.sh("git checkout -qb theirs")
    box.commit({"src/b.py": "print(1)\n", "note": "theirs"})
    box.sh("git checkout -q main")
    box.commit({"note": "ours"})
    box.sh(f"git {bring}; echo 'print(2)' >> src/b.py; git add -A")
    assert places(box, "--staged") == ["src/b.py:2"]


def test_a_project_in_a_subfolder_when_git_has_set_its_variables(box):
    box.sh("mkdir app; mv .dd src app; git add -A")
    assert "src/a.py:3" in box.cli("check", "--staged", code=1, cwd="app", GIT_DIR=str(box.root / ".git"))


@pytest.mark.parametrize("name", ["a\nb.py", "0:a.py", "*.py", "é .py"])
def test_unusual_names(box, name):
    box.commit({f"src/{name}": "print(1)\n"})
    box.write(f"src/{name}", "print(1)\nprint(2)\n")
    box.sh("git add -A")
    assert places(box) == places(box, "--staged") == [f"src/{name}:2"]


def test_another_encoding_is_named_as_unchecked(box, agent):
    box.commit({"copy": "print(1)".encode("utf-16")})
    assert "is UTF-16 text" in agent.bash("cp copy src/b.py").person
    assert "src/b.py is UTF-16 text" in box.cli("check", code=2)


def test_the_stores_own_files_are_never_judged(box):
    box.commit()
    box.remember("everywhere", check=no_print(paths=["**"]))
    assert places(box, code=0) == []


@pytest.mark.parametrize("line_end", ["\r", "\u2028", "\x85", "\x0b"])
def test_no_line_end_breaks_out_of_an_annotation(box, line_end):
    text = f"a{line_end}::warning::b"
    box.remember("logging", title=text, check=no_print(say=text))
    assert len(box.cli("check", "--format", "github", code=1).splitlines()) == 1


def test_a_pattern_that_times_out_is_no_pass(box):
    box.commit()
    box.remember("slow", check=no_print(if_content="(a|aa)+b$", examples={"violates": "ab", "passes": "a"}))
    box.write("src/b.py", "a" * 100 + "bc")
    assert "gave no answer" in box.cli("check", code=2)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("echo x >> src/a.py", ["src/a.py:4"]),
        ("git rm -q src/a.py", ["src/a.py:1"]),
        ("touch src/a.py", []),
        ("echo x >> src/a.py; touch b.sql", []),
        ("echo x >> src/a.py; echo 'dd-allow sample/pair' > NOTES", []),
    ],
)
def test_files_that_change_together(box, script, expected):
    box.remember("pair", check={"if_changed": ["src/**"], "unless_changed": ["*.sql"], "say": "Migrate."})
    box.commit()
    box.sh(script)
    assert places(box, code=len(expected)) == expected


def test_a_finished_rebase_brings_nothing(box):
    box.remember("logging", check=no_print())
    box.commit()
    box.sh("git switch -qc work")
    box.commit({"src/b.py": "print(1)\n"})
    box.sh("GIT_SEQUENCE_EDITOR='sed -i s/^pick/edit/' git rebase -i main && cp .git/REBASE_HEAD ../left")
    box.sh("git commit -q --amend -m Other && git rebase --continue")
    box.sh("cp ../left .git/REBASE_HEAD")  # as some versions of git leave it
    assert len(box.json("check", "--base", "main", code=1)["violations"]) == 1


def test_a_review_names_no_personal_rule(box):
    box.commit()
    mine = {"topic": "mine/print", "title": "Mine alone", "check": no_print()}
    box.cli("add", "--personal", "-", stdin=json.dumps(mine))
    box.write("src/a.py", "print(1)  # dd-allow mine/print\n")
    assert "Mine alone" not in box.cli("diff", "--format", "markdown")
