"""Drafts of every form, tried on history."""

import json
import random

import pytest

from dd_hooks.memory.indexing import index_of
from dd_hooks.simulate import replay as replaying
from tests.history.reading import history_of
from tests.history.writing import Claude
from tests.support.sandbox import lint_first, no_force, no_print, on

HEDGE = {
    "on": ["reply"],
    "if_content": "should work",
    "examples": {"violates": "should work", "passes": "ok"},
}
TYPED = {"on": ["commit"], "unless_content": "^fix: ", "examples": {"violates": "x", "passes": "fix: x"}}
REVIEW = {"before": ["git push"], "unless_ran": [{"skill": "review"}]}


def draft(check=None, trigger=None):
    parts = {"check": {"say": "Mind it.", **check}} if check else {"triggers": [trigger]}
    return {"title": "A rule", "body": "Keep it.", "not_derivable": "It was agreed.", **parts}


def hits(box, check):
    return box.json("replay", "--draft", "-", stdin=json.dumps(draft(check)))["hits"]


@pytest.mark.parametrize(
    ("check", "what", "matched", "role"),
    [
        (no_print(), "reported", "src/a.py:1: print(1)", "agent"),
        (no_print(enforce="watch"), "watched", "src/a.py:1: print(1)", "agent"),
        (no_force(enforce="deny"), "paused", "git push --force", "call"),
        (no_force(branches=["main"]), "paused", "git push --force", "call"),
        (lint_first(), "paused", "a.go", "call"),
        (lint_first(before=None), "reported", "a.go", "agent"),
        ({"if_touched": ["*.go"]}, "paused", "a.go", "call"),
        (HEDGE, "reported", "should work", "agent"),
        (TYPED, "paused", "stuff", "call"),
        (REVIEW, "paused", "review", "call"),
    ],
)
def test_a_hit_has_its_ref_and_what_matched(box, check, what, matched, role):
    box.configure(guard="checks" if "if_command" in check else "off")
    claude = Claude(box).says("Go.").writes("src/a.py", "print(1)\n").writes("a.go", "package a\n")
    claude.runs("git commit -m stuff").runs("git push --force").replies("It should work.").says(
        "Thanks."
    ).save()
    (hit,) = hits(box, check)
    assert (hit["what"], hit["refused"], hit["conversation"]) == (what, False, claude.session)
    assert matched in hit["matched"]
    assert box.json("history", "show", hit["ref"], "--before", 0, "--after", 0)[0]["role"] == role
    assert box.stored() == {}


def test_what_keeps_a_draft_silent(box):
    Claude(box, branch="fix").calls("Skill", {"skill": "review"}).runs("git push --force").save()
    Claude(box, branch="fix").says(
        "<command-message>review</command-message><command-name>/review</command-name>"
    ).runs("git push").save()
    Claude(box).writes("src/a.py", "print(1)\n").says("[Request interrupted by user]").save()
    assert [hits(box, check) for check in (REVIEW, no_force(branches=["main"]), no_print())] == [[], [], []]


def test_a_failure_in_the_middle_of_a_long_output_still_counts(box):
    printed = "fine\n" * 8000 + "make: *** [Makefile:2: lint] Error 1\n" + "fine\n" * 8000
    Claude(box).writes("a.go", "package a\n").runs("make lint | cat", printed).runs("git push").save()
    assert "Error 1" in hits(box, lint_first())[0]["matched"]


def test_a_faulty_draft_is_refused_before_anything_is_read(box):
    said = box.cli("replay", "--draft", "-", stdin=json.dumps(draft(no_print(if_content="("))), code=2)
    assert "if_content" in said


COMMANDS = (
    """cat src/a.py; grep -r push .; git push; git push -u origin fix; git push --force; git commit -m x
make lint; make lint | tail; npm test; /usr/bin/make lint; sh push.sh; ./push.sh
echo 'print(2)' >> src/a.py
echo x > /tmp/elsewhere; git stash; git stash pop; git switch fix; rm a.go; cat .env; ls
gh pr create -t x -b y
""".strip()
    .replace("\n", "; ")
    .split("; ")
)
CHECKS = [
    no_print(),
    no_print(when="edit"),
    no_force(),
    lint_first(),
    lint_first(before=None),
    HEDGE,
    TYPED,
    REVIEW,
]
CHECKS += [lint_first(enforce=level) for level in ("deny", "watch")]
CHECKS += [lint_first(unless_ran=["npm run test"]), lint_first(unless_ran=None, unless_changed=["NEWS"])]
CHECKS += [
    {"if_touched": [".env"], "on": ["read"]},
    {"if_ran": ["git stash"], "unless_ran": ["git stash pop"]},
]
TRIGGERS = [
    on("run", commands=["make lint"]),
    on("read", "src/**"),
    on("edit", "src/**"),
    on("run", "src/**"),
]
TRIGGERS += [on("output", keywords=["boom"]), on("prompt", keywords=["deploy"])]


def random_conversation(box, chance):
    claude = Claude(box)
    for number in range(40):
        claude.branch = chance.choice([claude.branch] * 9 + ["main", "fix", "HEAD"])
        match chance.randrange(10):
            case 0:
                claude.replies(chance.choice(["Done.", "It should work."])).says("Now deploy.")
            case 1 | 2:
                waiver = chance.choice([""] * 5 + [" # dd-allow fact/a-rule"])
                claude.writes(
                    chance.choice(["a.go", "a.go", "src/a.py", "NEWS"]), f"print({number}){waiver}\n"
                )
            case 3:
                claude.calls(
                    *chance.choice([("Read", {"file_path": "src/a.py"}), ("Skill", {"skill": "review"})])
                )
            case _:
                fails = chance.random() < 0.2
                claude.runs(
                    " && ".join(chance.sample(COMMANDS, chance.randint(1, 2))), "boom" * fails, fails=fails
                )
    claude.save()


@pytest.mark.parametrize("guard", ["off", "checks", "traps"])
def test_skipping_what_cannot_concern_a_draft_changes_no_hit(box, guard):
    box.configure(guard=guard, early=guard == "checks")
    box.commit({"src/a.py": "", "a.go": "", ".env": ""})
    for seed in range(6):
        random_conversation(box, random.Random(f"{guard}{seed}"))
    drafts = [*map(draft, CHECKS), *(draft(trigger=each) for each in TRIGGERS)]
    with history_of(box) as history:
        box.write("push.sh", "git push\n")  # since it was read
        store = box.store()
        for each in drafts:
            index = index_of([replaying.drafted(store, each)], store.config.settings())
            in_full = replaying.replay(store.project, index, history, every_call=True)
            assert in_full.hits, each
            assert replaying.replay(store.project, index, history) == in_full, each
