"""A team does not upgrade on one day."""

import json

import pytest

from tests.support.sandbox import lint_first, no_force, no_print, on


def add(box, title, check, **fields):
    draft = {"title": title, "body": "B", "not_derivable": "C", "check": check, **fields}
    return box.cli("add", "-", stdin=json.dumps(draft))


@pytest.mark.parametrize(
    ("check", "triggers", "release"),
    [
        (lint_first(), [], None),
        (no_print(), [on("read", "a")], None),
        (no_print(), [], "0.3.0"),
        (lint_first(enforce="deny"), [], "0.3.0"),
        (lint_first(branches=["main"]), [], "0.3.0"),
        (lint_first(unless_ran=[{"skill": "lint"}]), [], "0.3.0"),
        (lint_first(if_changed=None), [on("read", "a")], "0.3.0"),
        ({"if_touched": ["~/.ssh/**"], "say": "No."}, [], "0.3.0"),
        (no_force(unless_asked=["force push"]), [], "0.4.0"),
    ],
)
def test_a_memory_names_the_release_that_it_needs(box, check, triggers, release):
    add(box, "A", check, triggers=triggers)
    (stored,) = box.stored().values()
    assert stored["review"].get("requires") == release


def test_an_edit_can_lift_the_need(box):
    add(box, "B", lint_first(enforce="deny"))
    assert "requires" not in box.json("edit", "fact/b", "--enforce", "pause")["memory"]["review"]


def test_a_later_releases_memories_fail_nobodys_commit(box, agent):
    later = {"requires": "0.10.0"}
    box.remember(
        "narrowed", on("run", commands=["git push"]), check=no_force(on_days=["friday"]), review=later
    )
    for number in range(25):
        box.remember(f"strange{number}", on("deploy", "a"), review=later)
    box.commit()
    said = box.json("check")
    assert (said["problems"], [each["kind"] for each in said["notices"]]) == ([], ["upgrade"])
    heard = agent.start() + agent.intend("git push --force")
    assert (heard.memories, heard.places) == (["narrowed"], [])
    assert heard.person.count("Upgrade dd-hooks to 0.10.0") == 1
    assert box.json("edit", "narrowed", "--title", "New")["memory"]["review"] == later
