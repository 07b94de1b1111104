"""Drafts of every form, tried on history."""

import json

import pytest

from tests.history.writing import Claude
from tests.support.sandbox import lint_first, no_force, no_print
from tests.verdicts.generated import HEDGE, REVIEW, TYPED, draft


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
