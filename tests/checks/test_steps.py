"""Steps that are not commands, and debts that no change opens."""

import json

import pytest

from tests.support.sandbox import lint_first, memory, no_print

STYLE = {"before": [{"edit": "web/**"}], "unless_ran": [{"read": "STYLE.md"}], "say": "Read the guide."}
AUDIT = {"if_ran": ["npm install"], "unless_ran": ["npm audit"], "say": "Audit."}
FILES = {"a.go": "one\n", "STYLE.md": "Rules\n", "web/a.html": "one\n"}


@pytest.mark.parametrize(
    ("step", "tool", "arguments"),
    [
        ({"skill": "review"}, "Skill", {"skill": "review"}),
        ({"skill": "review"}, "Skill", {"skill": "team:review"}),
        ({"agent": "reviewer"}, "Agent", {"subagent_type": "reviewer", "prompt": "Look."}),
        ({"tool": "mcp__browser__*"}, "mcp__browser__open", {}),
    ],
)
@pytest.mark.parametrize("failed", [False, True])
def test_a_step_settles_unless_it_fails(box, agent, step, tool, arguments, failed):
    box.remember("c", check=lint_first(unless_ran=[step]))
    box.commit(FILES)
    agent.edit("a.go", "one", "two")
    agent.call(tool, failed, **arguments)
    assert agent.intend("git push").decision == "deny" * failed


def test_a_skill_that_the_person_types_settles(box, agent):
    box.remember("c", check=lint_first(unless_ran=[{"skill": "review"}]))
    box.commit(FILES)
    agent.edit("a.go", "one", "two")
    agent.prompt("/review the last change")
    assert agent.intend("git push").silent


def test_each_agent_owes_a_prerequisite_in_each_epoch(box, agent):
    box.remember("c", check=STYLE | {"enforce": "deny"})
    box.commit(FILES)
    assert agent.intend("rm web/a.html").decision == "deny"
    assert agent.intend("cat STYLE.md && rm web/a.html").decision == ""
    agent.read("STYLE.md")
    assert agent.write("web/b.html", "two").silent
    assert box.agent(subagent="helper").write("web/c.html", "two").decision == "deny"
    agent.start("compact")
    assert agent.write("web/d.html", "two").decision == "deny"


@pytest.mark.parametrize(
    ("commands", "is_owed"),
    [
        (["npm install a"], True),
        (["npm audit", "npm install a"], True),
        (["npm audit && npm install a"], True),
        (["npm install a", "npm audit", "npm install b"], True),
        (["npm install a", "npm audit"], False),
        (["npm install --dry-run a"], False),
        (["echo npm install"], False),
    ],
)
def test_a_debt_that_a_step_opens(box, agent, commands, is_owed):
    box.remember("c", check=AUDIT)
    box.commit()
    for command in commands:
        agent.pretend(command)
    assert len(agent.stop().places) == is_owed


def test_a_step_that_fails_opens_nothing(box, agent):
    box.remember("c", check=AUDIT)
    box.commit()
    agent.pretend("npm install a", failed=True, error="Exit code 1")
    assert agent.stop().silent


def test_a_packages_steps_are_named_from_the_package(box, agent):
    box.configure(packages=["apps/*"])
    box.write("apps/site/.dd/memories/c.json", json.dumps(memory("c", check=STYLE)))
    box.commit(FILES | {f"apps/site/{path}": text for path, text in FILES.items()})
    assert agent.write("web/a.html", "two").silent
    agent.read("STYLE.md")
    assert agent.write("apps/site/web/a.html", "two").decision == "deny"
    agent.read("apps/site/STYLE.md")
    assert agent.write("apps/site/web/b.html", "two").silent


def test_flags_write_steps_into_a_personal_memory(box, agent):
    box.commit(FILES)
    flags = ["--before", "edit: web/**", "--unless-ran", '{ read = "STYLE.md" }', "--branch", "main"]
    said = box.cli(
        "add", "--personal", "--title", "Read", "--body", "Do.", "--not-derivable", "Habit.", *flags
    )
    assert "unless it first reads STYLE.md" in said
    assert agent.write("web/a.html", "two").decision == "deny"


def test_health_names_a_step_whose_file_is_gone_and_leaves_the_home_folder_alone(box):
    box.remember("c", check=STYLE)
    box.remember("keys", check={"on": ["read"], "if_touched": ["~/.ssh/**"], "say": "No."})
    box.commit({"web/a.html": "one\n"})
    dead = [each for each in box.json("health")["findings"] if each["code"] == "dead_glob"]
    assert [(each["field"], each["value"]) for each in dead] == [("check.unless_ran", "STYLE.md")]


@pytest.mark.parametrize(
    ("check", "field", "remedy"),
    [
        (lint_first(unless_ran=[{"reply": "done"}]), "unless_ran", "move it to `before`"),
        (lint_first(unless_ran=[{"skil": "a"}]), "unless_ran", "use one of read"),
        (lint_first(unless_ran=[{"skill": ["a", "b"]}]), "unless_ran", "give each a step"),
        (lint_first(before=[{"reply": "done"}], enforce="deny"), "enforce", "a reply cannot be stopped"),
        (lint_first(before=None, enforce="deny"), "enforce", "add `before`"),
        (lint_first(if_ran=["make"]), "if_ran", "use two memories"),
        (lint_first(branches=["main"], not_branches=["main"]), "not_branches", ""),
        (AUDIT | {"unless_ran": ["npm install"]}, "unless_ran", ""),
        ({"before": ["git push"], "say": "No."}, "before", "add unless_ran"),
        (no_print(on=["commit"]), "paths", "remove it"),
        (no_print(on=["commit", "edit"], paths=None), "on", ""),
        (no_print(on=["commit"], paths=None, examples=None), "examples", "add it"),
    ],
)
def test_an_invalid_combination_is_refused_with_its_field(box, check, field, remedy):
    draft = {"title": "A", "body": "B", "not_derivable": "C", "check": check}
    said = box.cli("add", "-", stdin=json.dumps(draft), code=2)
    assert f"check.{field}" in said
    assert remedy in said


@pytest.mark.parametrize(
    "command", ["echo b > trees/fix/go.sum", "cd trees/fix && echo b > ../../go.sum", "echo b > go.sum"]
)
def test_an_edit_counts_from_whichever_worktree_it_is_made(box, agent, command):
    box.remember("c", triggers=[], check={"never": [{"edit": "go.sum"}], "say": "No."})
    box.commit({"go.sum": "one\n", ".gitignore": "trees/\n"})
    box.sh("git worktree add -qb fix trees/fix")
    assert agent.intend(command.replace("go.sum", "notes")).silent
    heard = agent.intend(command)
    assert heard.decision == "deny"
    assert "go.sum" in heard.text
