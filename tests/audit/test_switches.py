"""A rule is enforced only while it is live and does more than watch."""

import pytest

from dd_hooks.audit import enforcement
from dd_hooks.audit.rules import audited_rules
from dd_hooks.state.git import GitError
from tests.audit.conversations import accepted, audited, conversation, figures, run
from tests.learn.team import commit_on
from tests.support.sandbox import no_force

FORCE = run("git push --force")
LIVE = accepted("2026-01-10")
BREACH, NOTHING = (1, 1, 1, 0), (0, 0, 0, 0)


def periods(box):
    rule = audited(box)["rule"]
    return figures(rule["before"]), figures(rule["since"])


def committed(box, day, status="active", review=LIVE, **keys):
    box.remember("rule", check=no_force(**keys), status=status, review=review)
    commit_on(box, day, {})


def archived(day):
    return LIVE | {"archived": {"from": "active", "at": f"{day}T00:00:00.000Z"}}


def test_the_time_between_an_archived_rule_and_the_next_on_its_topic(box):
    box.remember(
        "old", topic="sample/rule", check=no_force(), status="archived", review=archived("2026-01-20")
    )
    box.remember("rule", check=no_force(), review=accepted("2026-03-01"))
    conversation(box, FORCE, day="2026-02-02")
    assert periods(box) == (BREACH, NOTHING)


def test_the_time_until_a_rule_was_restored(box):
    box.remember("rule", check=no_force(), status="archived", review=archived("2026-01-20"))
    conversation(box, FORCE, day="2026-01-15")
    conversation(box, FORCE, day="2026-02-02")
    box.cli("restore", "rule")
    assert periods(box) == (BREACH, BREACH)


def test_a_commit_that_only_touches_the_line_switches_nothing(box):
    committed(box, "2026-01-10", enforce="watch")
    committed(box, "2026-03-01", enforce="watch", not_branches=["scratch"])
    conversation(box, FORCE)
    assert periods(box) == (BREACH, None)


def test_nor_does_the_commit_of_a_candidate_that_was_accepted_as_watch(box):
    committed(box, "2026-01-01", status="candidate", review={})
    committed(box, "2026-03-01", enforce="watch")
    conversation(box, FORCE)
    assert periods(box) == (BREACH, None)


def test_every_switch_by_hand_counts(box):
    committed(box, "2026-01-10")
    committed(box, "2026-03-01", enforce="watch")
    committed(box, "2026-04-01")
    for day in ("2026-02-02", "2026-03-02", "2026-04-02"):
        conversation(box, FORCE, day=day)
    assert periods(box) == (BREACH, (2, 2, 2, 0))


def test_a_switch_by_hand_counts_beside_a_later_one_by_a_command(box):
    committed(box, "2026-01-10")
    committed(box, "2026-03-01", enforce="watch")
    conversation(box, FORCE, day="2026-02-02")
    box.cli("edit", "rule", "--enforce", "deny")
    assert periods(box) == (NOTHING, BREACH)


def test_archiving_a_twin_ends_nothing_though_the_other_is_revised_later(box):
    same = {"topic": "sample/rule", "check": no_force()}
    box.remember("twin", **same, status="archived", review=archived("2026-01-20"))
    box.remember("first", **same, status="superseded", review=LIVE)
    box.remember("rule", **same, replaces="first", review=accepted("2026-03-01"))
    conversation(box, FORCE, day="2026-02-02")
    assert periods(box) == (NOTHING, BREACH)


def test_a_rule_is_enforced_again_once_it_is_restored_in_place_of_a_watched_one(box):
    box.remember("rule", check=no_force(), status="superseded", review=LIVE)
    watched = {"check": no_force(enforce="watch"), "replaces": "rule", "review": accepted("2026-02-01")}
    box.remember("watched", topic="sample/rule", **watched)
    box.cli("archive", "watched")
    box.cli("restore", "rule")
    for day in ("2026-01-15", "2026-02-02", "2099-01-01"):
        conversation(box, FORCE, day=day)
    assert periods(box) == (BREACH, (2, 2, 2, 0))


def test_twins_that_were_superseded_together_are_not_live_for_ever(box):
    same = {"topic": "sample/rule", "check": no_force()}
    for twin in ("a", "b"):
        box.remember(twin, **same, status="superseded", review=LIVE)
    review = archived("2026-01-20") | accepted("2026-01-15")
    box.remember("c", **same, replaces="a", status="archived", review=review)
    box.remember("rule", **same, review=accepted("2026-03-01"))
    conversation(box, FORCE, day="2026-02-02")
    assert periods(box) == (BREACH, NOTHING)


def test_a_switch_that_is_committed_after_the_archiving_turns_nothing_on(box):
    switched = [{"at": "2026-01-15T00:00:00.000Z", "enforced": True}]
    committed(box, "2026-01-10", enforce="watch")
    committed(box, "2026-01-21", status="archived", review=archived("2026-01-20") | {"switched": switched})
    conversation(box, FORCE, day="2026-02-02")
    box.cli("restore", "rule")
    assert periods(box) == (BREACH, NOTHING)


def test_a_log_that_git_does_not_finish_is_not_taken_for_one_without_switches(box, monkeypatch):
    committed(box, "2026-01-10")
    committed(box, "2026-03-01", enforce="watch")
    monkeypatch.setattr(enforcement, "_SECONDS_FOR_GIT", 0)
    with pytest.raises(GitError, match="git log took more than"):
        audited_rules(box.store())


def test_archiving_the_newer_of_two_twins_leaves_the_older_enforced(box):
    box.remember("rule", check=no_force(), review=LIVE)
    box.remember("twin", topic="sample/rule", check=no_force(), review=accepted("2026-01-15"))
    box.cli("archive", "twin")
    conversation(box, FORCE, day="2099-02-02")
    assert periods(box) == (NOTHING, BREACH)


def test_reverting_a_switch_changes_nothing_of_the_time_before_it(box):
    committed(box, "2026-01-10")
    conversation(box, FORCE, day="2026-02-02")
    box.cli("edit", "rule", "--enforce", "watch")
    box.commit()
    box.sh("git revert --no-edit HEAD")
    assert periods(box) == (NOTHING, BREACH)
