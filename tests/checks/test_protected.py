"""`if_touched`."""

import json

import pytest

from tests.support.sandbox import cached_hook_command, lint_first, on


@pytest.fixture(autouse=True)
def project(box):
    box.remember("gen", triggers=[], check={"if_touched": ["src/gen/**"], "say": "Generated."})
    secrets = {"on": "read", "if_touched": "**/.env*", "not_paths": ".env.example", "say": "Secret."}
    box.remember("env", triggers=[], check=secrets)
    box.commit(dict.fromkeys(["src/gen/a.py", "src/b.py", "lib/c.py", ".env", ".env.example"], "x\n"))


def test_what_is_a_touch(box, agent):
    box.sh("git init -q ../blog")
    touches = """cat .env|grep KEY .env|cd src && sed -i s/x/y/ gen/a.py|echo x >> src/gen/new.py
        |rm src/gen/*|mv src/gen/a.py lib|rm -rf src|git mv src old|cp lib/c.py src/gen/|wc -l < .env
        |find src -name '*.py' -delete|find . -path '*/gen/*' -type f -exec rm {} +|cd lib; git show @:.env
        |find src/gen -delete|find src -delete
        |source .env|set -a; . ./.env|cp .env backup.txt|cp -t lib .env|dd if=.env
        |git diff .env|git diff --stat -p .env|git blame -s .env|git show --stat HEAD:.env"""
    others = """ls -l .env|git add .env src/gen|echo .env|cat .env.example|cat src/gen/a.py|rm -r lib
        |grep -r KEY .|git rm --cached src/gen/a.py|find . -name '*.pyc' -delete|sh generate.sh|find .env
        |echo x >> .env|cp .env.example .env|cp src/gen/a.py lib|ln -s .env settings|source lib/on.sh .env
        |git diff --name-only -- .env|git diff --stat .env|git show --stat=80 HEAD -- .env
        |find src -type d -empty -delete|find src -maxdepth 1 -type f -delete|find src ! -name a.py -delete
        |cd ../blog; git show HEAD:.env|git -C ../blog show HEAD:.env|git --git-dir=../blog/.git show @:.env
        |git diff --quiet .env|git cat-file -e HEAD:.env"""
    commands = [command.strip() for command in f"{touches}|{others}".split("|")]
    stopped = [command for command in commands if agent.intend(command).decision]
    assert stopped == [command.strip() for command in touches.split("|")]


def test_triggers_hear_of_no_read_in_a_copy_and_still_of_one_in_a_summary(box, agent):
    box.remember("library", on("read", paths=["lib/**"]))
    assert agent.intend("cp lib/c.py d.py; source lib/c.py").silent
    assert not agent.intend("git diff --stat lib/c.py").silent


def test_each_distinct_call_is_stopped_outside_the_cap(box, agent):
    for name in ("a", "b", "c"):
        box.write(f"{name}/.env", "x")
        assert [agent.read(f"{name}/.env").decision for _ in range(2)] == ["ask", "ask"]
        assert agent.edit("src/gen/a.py", "x", name).places == ["src/gen/a.py"]
    assert agent.begin("Grep", pattern="KEY", path=".env")[0].decision == "ask"


def test_a_link_does_not_hide_the_file(box, agent):
    box.sh("ln -s .env settings")
    assert agent.read("settings").decision == "ask"


def test_explain_says_so_and_the_gate_says_nothing(box):
    box.remember("lint", check=lint_first())
    assert box.json("explain", "--read", ".env")["decision"] == "ask"
    assert "opens a debt" in box.cli("explain", "--write", "a.go")
    assert "is paused" in box.cli("explain", "--run", "git push")
    box.write("src/gen/a.py", "changed")
    box.write("a.go", "new")
    assert box.json("check")["violations"] == []


@pytest.mark.parametrize(
    ("source", "target", "places"),
    [
        ("src/gen/a.py", "lib/a.py", ["src/gen/a.py"]),
        ("lib/c.py", "src/gen/c.py", ["src/gen/c.py"]),
        ("lib/c.py", "src/c.py", []),
    ],
    ids=["out", "in", "elsewhere"],
)
def test_a_patch_that_moves_a_file_touches_both_of_its_names(box, agent, source, target, places):
    patch = f"*** Begin Patch\n*** Update File: {source}\n*** Move to: {target}\n@@\n-x\n+y\n*** End Patch\n"
    payload = agent.payload("PreToolUse", tool_name="apply_patch", tool_input={"command": patch})
    heard = box.hook(json.dumps(payload).encode(), cached_hook_command("codex"))
    assert (heard.decision, heard.places) == ("deny" if places else "", places)


@pytest.mark.parametrize(
    ("glob", "folder", "paused"),
    [
        ("src/*/a.py", "src/gen", True),
        ("src/*/a.py", "src", True),
        ("*/gen/a.py", "src/gen", True),
        ("**/a.py", "src/gen", True),
        ("src/*/a.py", "src/other", False),
        ("src/*/a.py", "src/gen/deep", False),
        ("src/*.py", "src/gen", False),
    ],
)
def test_removing_a_folder_that_a_wildcard_stands_for(box, agent, glob, folder, paused):
    box.remember("gen", triggers=[], check={"if_touched": [glob], "say": "Generated."})
    box.commit({"src/other/b.py": "x\n", "src/gen/deep/b.py": "x\n"})
    heard = agent.intend(f"rm -r {folder}")
    assert (heard.decision, heard.places) == (("deny", ["src/gen/a.py"]) if paused else ("", []))


@pytest.mark.parametrize(
    ("enforce", "reads", "edits", "sentence"),
    [
        (
            [],
            ["ask", "ask"],
            ["deny", ""],
            "read key is put to the person, and one that would edit such a file is paused once.",
        ),
        (["--enforce", "pause"], ["deny", ""], ["deny", ""], "read or edit key is paused once."),
        (["--enforce", "watch"], ["", ""], ["", ""], "read or edit key is counted"),
    ],
)
def test_a_read_is_asked_and_an_edit_paused_unless_it_says_otherwise(
    box, agent, enforce, reads, edits, sentence
):
    box.write("key", "x")
    flags = "--title Key --protect key --on read --on edit --body Live. --not-derivable Untracked."
    assert sentence in box.cli("add", *flags.split(), *enforce)
    assert [agent.read("key").decision for _ in range(2)] == reads
    assert [agent.intend("echo y >> key").decision for _ in range(2)] == edits
    assert [agent.intend("cat key; echo y >> key").decision for _ in range(2)] == reads


@pytest.mark.parametrize(
    ("event", "old", "new", "is_weakened"),
    [
        ("read", None, "pause", True),
        ("read", "ask", None, False),
        ("read", "pause", None, False),
        ("read", "deny", None, True),
        ("edit", "pause", None, False),
        ("edit", "ask", None, True),
    ],
)
def test_a_change_weakens_it_by_what_it_does_and_not_by_how_that_is_written(
    box, event, old, new, is_weakened
):
    def protect(enforce):
        firmness = {"enforce": enforce} if enforce else {}
        box.remember("key", triggers=[], check={"on": event, "if_touched": "key", "say": "No.", **firmness})

    protect(old)
    box.commit()
    protect(new)
    assert ("may weaken" in box.cli("check")) == is_weakened
