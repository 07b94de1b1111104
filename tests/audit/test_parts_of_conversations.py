"""A conversation's figures do not depend on which of its files, or of its forks, are left."""

import os
from datetime import UTC, datetime

import pytest

from tests.audit.conversations import accepted, figures
from tests.history.writing import Claude
from tests.support.sandbox import lint_first, no_force, no_print


def periods(box, *flags):
    (rule,) = box.json("audit", *flags)
    return figures(rule["before"]), figures(rule["since"])


def delegates(main, work):
    """Gives the text of the subagent's own transcript."""
    helper = Claude(main.box)
    helper.session, helper.lines = main.session, list(main.lines)
    work(helper.says("Do it.")).replies()
    helper.lines = [line | {"agentId": "a1", "isSidechain": True} for line in helper.lines[len(main.lines) :]]
    main.calls("Task", {"subagent_type": "helper", "prompt": "Do it."}, "Done.", details={"agentId": "a1"})
    for _ in helper.lines:  # so that what follows is later
        main.line("system", "")
    return helper.text


def saved(main, subagents_text):
    file = main.save()
    return file, main.box.write(file.parent / file.stem / "subagents/agent-a1.jsonl", subagents_text)


@pytest.mark.parametrize(
    ("work", "breaches"),
    [
        (lambda it: it.writes("b.go", "package b"), 1),
        (lambda it: it.writes("b.go", "b").runs("make lint"), 0),
    ],
)
def test_counts_outlast_a_subagents_transcript_and_go_on(box, work, breaches):
    box.remember("rule", check=lint_first(), review=accepted("2026-03-01"))
    main = Claude(box).says("Go.")
    if not breaches:
        main.writes("a.go", "package a")
    text = delegates(main, work)
    _, subagents_file = saved(main.runs("git push").replies(), text)
    assert periods(box)[0] == (1, 1, breaches, 0)
    subagents_file.unlink()
    assert periods(box)[0] == (1, 1, breaches, 0)
    main.day = "2026-03-05"
    main_file = main.says("More.").writes("c.go", "package c").runs("git push").replies().save()
    assert periods(box) == ((1, 1, breaches, 0), (1, 1, 1, 0))
    main_file.unlink()
    assert periods(box) == ((1, 1, breaches, 0), (1, 1, 1, 0))


def test_since_reads_an_older_subagent_of_a_conversation_that_went_on(box):
    box.remember("rule", check=lint_first(), review=accepted("2026-01-07"))
    main = Claude(box).says("Go.").writes("a.go", "package a")
    text = delegates(main, lambda it: it.runs("make lint"))
    main.replies().day = "2026-01-09"
    _, subagents_file = saved(main.says("Push.").runs("git push").replies(), text)
    then = datetime(2026, 1, 5, 10, tzinfo=UTC).timestamp()
    os.utime(subagents_file, (then, then))
    assert periods(box, "--since", "2026-01-08")[1] == (1, 1, 0, 0)


def fork_of(original, session):
    fork = Claude(original.box)
    fork.session, fork.lines, fork.day = session, list(original.lines), "2026-01-07"
    return fork.says("More.")


@pytest.mark.parametrize("sessions", [("aaaa", "bbbb"), ("bbbb", "aaaa")])
def test_a_fork_does_not_take_over_the_breach_of_an_original_that_has_gone(box, sessions):
    box.remember("rule", check=no_force(), review=accepted("2026-03-01"))
    original = Claude(box).says("Go.").runs("git push --force").replies()
    original.session = sessions[0]
    fork = fork_of(original, sessions[1]).runs("git push --force").replies()
    files = [original.save(), fork.save()]
    assert periods(box)[0] == (2, 2, 2, 0)
    for file in files:
        file.unlink()
        assert periods(box)[0] == (2, 2, 2, 0)


@pytest.mark.parametrize("text", ["print(1)\n", "log(1)\n"])
def test_nor_its_days(box, text):
    box.remember("rule", check=no_print(), review=accepted("2026-01-06"))
    original = Claude(box).says("Go.").writes("notes" if "log" in text else "src/a.py", text).replies()
    file = original.save()
    fork_of(original, "fork").replies().save()
    with_both = periods(box)
    file.unlink()
    assert periods(box) == with_both


def test_since_drops_no_count_of_a_transcript_whose_start_was_cut(box):
    box.remember("rule", check=no_force(), review=accepted("2026-03-01"))
    claude = Claude(box).says("Go.").runs("git push --force").replies()
    early = len(claude.lines)
    claude.day = "2026-03-05"
    claude.says("More.").runs("git push").replies().save()
    whole = periods(box)
    del claude.lines[:early]
    claude.save()
    periods(box, "--since", "2026-03-01")
    assert periods(box) == whole


def test_a_fork_without_the_first_step_keeps_its_breach_when_the_original_has_gone(box):
    box.remember("rule", check=no_force(), review=accepted("2026-03-01"))
    original = Claude(box).says("Hi.").replies()
    early = len(original.lines)
    original.says("Go.").runs("git push --force").replies()
    fork = fork_of(original, "fork").runs("git push --force").replies()
    del fork.lines[:early]
    files = [original.save(), fork.save()]
    assert periods(box)[0] == (2, 2, 2, 0)
    for file in files:
        file.unlink()
        assert periods(box)[0] == (2, 2, 2, 0)
