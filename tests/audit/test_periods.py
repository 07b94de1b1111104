"""Before and since, what outlasts a transcript, and what is printed."""

import json

import pytest

from tests.audit.conversations import (
    accepted,
    audited,
    conversation,
    figures,
    files_of_ours,
    from_line,
    on,
    refused,
    run,
)
from tests.support.sandbox import no_force

FORCE, PUSH = run("git push --force"), run("git push")


def both(box, name="rule"):
    result = audited(box)[name]
    return figures(result["before"]), figures(result["since"])


def test_the_json_has_one_object_a_check_with_the_most_broken_first(box):
    box.remember("kept", check={"if_touched": [".env"], "say": "No."})
    box.remember("rule", check=no_force(), status="candidate", review=from_line("2026-02-01T00:00:00Z"))
    box.remember("gone", check=no_force(), status="archived")
    box.remember("plain")
    conversation(box, FORCE, day="2026-01-20")
    conversation(box, FORCE)
    rule, kept = box.json("audit")
    assert list(rule) == ["memory", "title", "source", "before", "since", "hits", "excused", "counts_only"]
    assert (figures(rule["before"]), rule["since"], rule["source"]["line"]) == ((2, 2, 1, 0), None, 7)
    assert [hit["before_written"] for hit in rule["hits"]] == [True, False]
    assert (kept["memory"], kept["source"], figures(kept["since"])) == ("kept", None, (2, 2, 0, 0))
    text = box.cli("audit")
    assert "CLAUDE.md:7, written 2026-02-01: Never force." in text
    assert "broken in 1 of 1 occasion; 2 conversations, with 1 more occasion before its line" in text


def test_a_line_with_no_date_marks_nothing(box):
    box.remember("rule", check=no_force(), review=from_line(""))
    conversation(box, FORCE)
    assert both(box)[1] == (1, 1, 1, 0)


def test_a_conversation_during_which_the_check_went_live_is_split(box):
    box.remember("rule", check=no_force(), review=accepted("2026-02-10"))
    conversation(box, FORCE, on("2026-02-11"), refused(FORCE))
    assert both(box) == ((1, 1, 1, 0), (1, 1, 0, 1))


@pytest.mark.parametrize(
    ("former", "was_live"),
    [
        ({"status": "superseded"}, True),
        ({"status": "superseded", "review": accepted("2026-02-05")}, False),
        ({"status": "superseded", "check": None}, False),
        ({"status": "superseded", "topic": "other/name"}, False),
        ({"status": "superseded", "topic": "other/name", "id": "revised"}, True),
        ({"status": "archived", "review": {"archived": {"from": "active"}}}, True),
        ({"status": "archived", "review": {"archived": {"from": "candidate"}}}, False),
        ({"status": "candidate"}, False),
    ],
)
def test_the_periods_part_when_the_topic_first_had_a_live_check(box, former, was_live):
    box.remember(former.get("id", "former"), **{"check": no_force(), "topic": "sample/rule", **former})
    box.remember("rule", check=no_force(), review=accepted("2026-03-01"), replaces="revised")
    conversation(box, FORCE)
    assert both(box)[was_live] == (1, 1, 1, 0)


def test_a_candidate_does_not_hide_the_check_that_it_revises(box):
    box.remember("rule", check=no_force(enforce="deny"))
    box.remember("revision", check=no_force(), topic="sample/rule", replaces="rule", status="candidate")
    conversation(box, FORCE)
    assert (both(box)[1], both(box, "revision")) == ((1, 1, 1, 0), ((1, 1, 1, 0), None))


def test_only_counts_outlast_a_transcript(box):
    box.remember("rule", check=no_force(), status="candidate")
    transcript, other = conversation(box, run("git push --force walrus")), conversation(box, PUSH)
    box.cli("audit", "--since", "2026-01-01")
    transcript.unlink()
    box.remember("rule", check=no_force(say="Other words.", enforce="deny"), review=accepted("2026-03-01"))
    assert "1 conversation is counts only" in box.cli("audit")
    assert "counts only" in box.cli("audit", "--json")
    (result,) = box.json("audit")
    assert (figures(result["before"]), result["hits"]) == ((2, 2, 1, 0), [])
    assert not any(b"walrus" in file.read_bytes() for file in files_of_ours(box))
    assert figures(box.json("audit", "--from", other)[0]["before"]) == (1, 1, 0, 0)
    assert figures(box.json("audit", "--since", "2026-02-03")[0]["before"]) == (0, 0, 0, 0)


def test_a_fork_does_not_repeat_the_breach_of_an_original_that_has_gone(box):
    box.remember("rule", check=no_force())
    original, rest = conversation(box, FORCE), conversation(box, PUSH, day="2026-02-03")
    rest.write_text(original.read_text().replace(original.stem, rest.stem) + rest.read_text())
    assert both(box)[1] == (2, 2, 1, 0)
    original.unlink()
    assert both(box)[1] == (2, 2, 1, 0)


@pytest.mark.parametrize(
    ("before", "since", "verdict"),
    [
        ("..", "..", "Too little to tell."),
        ("...", "...", "Never broken."),
        ("xxxxxx", "..", "Too little to tell whether enforcing it helped."),
        ("xxxxxx", "......", "Broken less often since it went live."),
        ("......", "xxxxxx", "Broken more often since it went live."),
        ("xxx...", "x.....", "no clear change"),
    ],
)
def test_a_change_is_claimed_only_when_chance_would_not_explain_it(box, before, since, verdict):
    box.remember("rule", check=no_force(), review=accepted("2026-02-10"))
    for day, marks in (("2026-02-02", before), ("2026-02-20", since)):
        for mark in marks:
            conversation(box, FORCE if mark == "x" else PUSH, day=day)
    assert verdict in box.cli("audit")


def test_hits_are_cut_with_a_way_to_the_rest_and_stay_text(box):
    box.remember("rule", check=no_force())
    conversation(box, *[run("git push --force '\x1b]0;title\x07\n[CHECK] x'")] * 5)
    text = box.cli("audit")
    assert "and 2 more" in text
    assert not {"\x1b", "\x07"} & set(text)
    assert box.cli("audit", "--all").count("git push --force") == 5


def test_with_nothing_to_audit_it_says_what_is_missing(box):
    assert "no check to audit" in box.cli("audit")
    assert json.loads(box.cli("audit", "--json")) == []
    box.remember("rule", check=no_force())
    box.remember("faulty", check=no_force(if_command="("))
    text = box.cli("audit")
    assert "no conversation to audit" in text
    assert '"About faulty" is faulty' in text
